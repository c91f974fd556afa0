# What cloudbuild.yaml needs. Its account may deploy Valet's services and no others.

resource "google_artifact_registry_repository" "images" {
  repository_id = "valet"
  location      = local.region
  format        = "DOCKER"

  depends_on = [google_project_service.api]
}

resource "google_service_account" "build" {
  account_id   = "valet-build"
  display_name = "Builds and deploys Valet"

  depends_on = [google_project_service.api]
}

resource "google_storage_bucket" "source" {
  name                        = "${var.project}-valet-source"
  location                    = upper(local.region)
  uniform_bucket_level_access = true
  public_access_prevention    = "enforced"
  force_destroy               = true

  lifecycle_rule {
    condition {
      age = 7
    }
    action {
      type = "Delete"
    }
  }

  depends_on = [google_project_service.api]
}

resource "google_storage_bucket_iam_member" "build_reads_source" {
  bucket = google_storage_bucket.source.name
  role   = "roles/storage.objectViewer"
  member = google_service_account.build.member
}

resource "google_artifact_registry_repository_iam_member" "build_pushes" {
  repository = google_artifact_registry_repository.images.name
  location   = local.region
  role       = "roles/artifactregistry.writer"
  member     = google_service_account.build.member
}

resource "google_project_iam_member" "build_logs" {
  project = var.project
  role    = "roles/logging.logWriter"
  member  = google_service_account.build.member
}

# The build lists the services to learn whether there is a gateway.
resource "google_project_iam_member" "build_lists_services" {
  project = var.project
  role    = "roles/run.viewer"
  member  = google_service_account.build.member
}
