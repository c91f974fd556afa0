output "build_command" {
  description = "Tests, builds and deploys. Run it in the project's top folder."
  value       = "gcloud beta builds submit --project=${var.project} --region=${local.region} --service-account=${google_service_account.build.name} --gcs-source-staging-dir=gs://${google_storage_bucket.source.name}/source"
}

locals {
  images = "${local.region}-docker.pkg.dev/${var.project}/${google_artifact_registry_repository.images.repository_id}"
  ranked = { for name, service in local.deployed : service.rank => { name = name, image = try(service.image, "worker") } }
}

# The reverse of a release's order: a service goes back before those that it sends messages to.
output "rollback_script" {
  description = "A shell script that puts every service back on the images tagged $TAG."
  value = join("\n", concat([": \"$${TAG:?set TAG to the tag of an earlier build}\""], [
    for service in reverse(values(local.ranked)) :
    "gcloud run services update ${service.name} --project=${var.project} --region=${local.region} --image=\"${local.images}/${service.image}:$TAG\""
  ]))
}

output "bot_page_url" {
  description = "Where the User-Agents' links should lead."
  value       = module.service["valet-botpage"].service.uri
}

output "bot_page_dns" {
  description = "The DNS records that each of bot_page_domains needs."
  value       = { for domain, mapping in google_cloud_run_domain_mapping.botpage : domain => flatten(mapping.status[*].resource_records) }
}

output "subscriptions" {
  description = "The subscriptions that agents and billing read, with their filters."
  value       = { for name, subscription in google_pubsub_subscription.pull : name => subscription.filter }
}
