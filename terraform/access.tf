# What people and other systems may do. The services' own rights are in services.tf.

locals {
  agent_members = setunion(var.agents, values(var.agent_groups)...)

  # A new filter makes a new subscription, of the same name and with no readers.
  # With the filter in the key, they are granted again.
  readers = merge([
    for name, subscription in local.pull_subscriptions : {
      for member in subscription.readers :
      "${name} ${member} ${substr(sha1(subscription.filter), 0, 6)}" => { subscription = name, member = member }
    }
  ]...)
}

# A call's account is taken on trust, so whoever may publish may bill any account.
resource "google_pubsub_topic_iam_member" "caller" {
  for_each = setunion(local.agent_members, var.operators)

  topic  = google_pubsub_topic.this["calls"].id
  role   = "roles/pubsub.publisher"
  member = each.key
}

# On the subscription, never the topic: a reader cannot change its filter or attach another.
resource "google_pubsub_subscription_iam_member" "reader" {
  for_each = local.readers

  subscription = google_pubsub_subscription.pull[each.value.subscription].name
  role         = "roles/pubsub.subscriber"
  member       = each.value.member
}

# A temporary subscription can have any filter or none, so an operator can read every reply.
resource "google_project_iam_custom_role" "temporary_subscriptions" {
  count = length(var.operators) > 0 || var.gateway.enabled ? 1 : 0

  role_id     = "valetTemporarySubscriptions"
  title       = "Valet temporary subscriptions"
  permissions = ["pubsub.subscriptions.consume", "pubsub.subscriptions.create", "pubsub.subscriptions.delete"]

  depends_on = [google_project_service.api]
}

resource "google_project_iam_member" "operator_subscribes" {
  for_each = var.operators

  project = var.project
  role    = google_project_iam_custom_role.temporary_subscriptions[0].name
  member  = each.key
}

resource "google_pubsub_topic_iam_member" "operator_attaches" {
  for_each = var.operators

  topic  = google_pubsub_topic.this["replies"].id
  role   = "roles/pubsub.subscriber"
  member = each.key
}

# valet usage, audit and reconcile read Firestore, and valet account, site and key write to it.
resource "google_project_iam_member" "operator_keeps_records" {
  for_each = var.operators

  project = var.project
  role    = "roles/datastore.user"
  member  = each.key
}
