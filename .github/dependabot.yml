version: 2
updates:
  - package-ecosystem: gomod
    directory: /
    schedule: {interval: weekly}
    groups:
      go: {patterns: ["*"]}
    ignore:
      # Later versions look for a charset in the first 1,024 bytes only, and so miss a late <meta>.
      - dependency-name: github.com/gabriel-vasile/mimetype
  - package-ecosystem: npm
    directory: /.ci/node
    schedule: {interval: monthly}
    groups:
      tests: {patterns: ["*"]}
  - package-ecosystem: terraform
    directory: /terraform
    schedule: {interval: monthly}
  - package-ecosystem: github-actions
    directory: /
    schedule: {interval: monthly}
