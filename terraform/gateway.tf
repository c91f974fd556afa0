# The optional gateway. Its service is in services.tf.

variable "gateway" {
  description = "Whether there is a public gateway for HTTP and remote MCP, its size, and the requests that one key may have in flight on an instance."
  type = object({
    enabled       = optional(bool, false)
    cpu           = optional(number, 1)
    memory_mib    = optional(number, 1024)
    concurrency   = optional(number, 500)
    min_instances = optional(number, 1)
    max_instances = optional(number, 2)
    key_requests  = optional(number, 100)
  })
  default  = {}
  nullable = false

  validation {
    condition     = var.gateway.key_requests % 1 == 0 && var.gateway.key_requests >= 1 && var.gateway.key_requests <= 10000
    error_message = "gateway.key_requests must be a whole number from 1 to 10000."
  }

  validation {
    condition     = !var.gateway.enabled || !contains(keys(var.agent_groups), local.gateway_label)
    error_message = "No agent group may be named ${local.gateway_label}: its members would read the results of the gateway's customers."
  }
}

# Each instance makes a subscription for the replies to its own calls.
resource "google_project_iam_member" "gateway_subscribes" {
  count = var.gateway.enabled ? 1 : 0

  project = var.project
  role    = google_project_iam_custom_role.temporary_subscriptions[0].name
  member  = module.service["valet-gateway"].member
}

resource "google_pubsub_topic_iam_member" "gateway_attaches" {
  count = var.gateway.enabled ? 1 : 0

  topic  = google_pubsub_topic.this["replies"].id
  role   = "roles/pubsub.subscriber"
  member = module.service["valet-gateway"].member
}

output "gateway_url" {
  description = "Where customers send their calls, or null if there is no gateway."
  value       = var.gateway.enabled ? module.service["valet-gateway"].service.uri : null
}
