# The subscription that feeds the service. It calls as a second account, which may do nothing else.

resource "google_service_account" "invoker" {
  count = var.push == null ? 0 : 1

  account_id   = "${var.name}-push"
  display_name = "Pushes to ${var.name}"
}

resource "google_cloud_run_v2_service_iam_member" "invoker" {
  count = length(google_service_account.invoker)

  name     = google_cloud_run_v2_service.this.name
  location = var.region
  role     = "roles/run.invoker"
  member   = google_service_account.invoker[0].member
}

resource "google_service_account_iam_member" "tokens" {
  count = length(google_service_account.invoker)

  service_account_id = google_service_account.invoker[0].name
  role               = "roles/iam.serviceAccountTokenCreator"
  member             = var.push.pubsub_agent
}

resource "google_pubsub_subscription" "push" {
  count = length(google_service_account.invoker)

  name                       = var.name
  topic                      = var.push.topic
  filter                     = var.push.filter
  ack_deadline_seconds       = var.timeout_seconds
  message_retention_duration = "${var.push.retention_seconds}s"

  push_config {
    push_endpoint = "${google_cloud_run_v2_service.this.uri}${local.push_path}"

    oidc_token {
      service_account_email = google_service_account.invoker[0].email
      audience              = google_cloud_run_v2_service.this.uri
    }
  }

  # An agent is waiting, so the first retries come soon.
  retry_policy {
    minimum_backoff = "2s"
    maximum_backoff = "60s"
  }

  dynamic "dead_letter_policy" {
    for_each = var.dead_letters[*]
    content {
      dead_letter_topic     = dead_letter_policy.value.topic
      max_delivery_attempts = dead_letter_policy.value.attempts
    }
  }

  expiration_policy {
    ttl = ""
  }

  depends_on = [google_cloud_run_v2_service_iam_member.invoker, google_service_account_iam_member.tokens]
}

# Pub/Sub acknowledges a dead letter itself, and without this it makes none.
resource "google_pubsub_subscription_iam_member" "dead_letters" {
  count = var.dead_letters == null ? 0 : 1

  subscription = google_pubsub_subscription.push[0].name
  role         = "roles/pubsub.subscriber"
  member       = var.push.pubsub_agent
}
