# What the variables' validations accept. Whatever these patterns match, the program
# accepts too, and a Go test holds them to that.

locals {
  # A name whose last label begins with a letter, or an IPv4 address.
  label_pattern = "[\\pL0-9_](?:[\\pL\\pM0-9_-]*[\\pL\\pM0-9])?"
  octet_pattern = "(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])"
  host_pattern  = "(?:(?:${local.label_pattern}\\.)*\\pL(?:[\\pL\\pM0-9_-]*[\\pL\\pM0-9])?\\.?|(?:${local.octet_pattern}\\.){3}${local.octet_pattern}|\\[[0-9a-fA-F]{1,4}(?::[0-9a-fA-F]{1,4}){0,2}::(?:[0-9a-fA-F]{1,4}(?::[0-9a-fA-F]{1,4}){0,3})?\\])"
  port_pattern  = "(?::(?:[1-9][0-9]{0,3}|[1-5][0-9]{4}|6[0-4][0-9]{3}|65[0-4][0-9]{2}|655[0-2][0-9]|6553[0-5]))?"
  path_pattern  = "(?:/(?:[A-Za-z0-9._~!$&'*+,;=:@/-]|%[0-9A-Fa-f]{2})*)?"
  atom_pattern  = "[\\pL0-9!#$%&'*+/=?^_`{|}~-]+"

  domain_pattern       = "^(?:https?://)?(?:\\*\\.)?${local.host_pattern}${local.port_pattern}/?$"
  origin_pattern       = "^https://${local.host_pattern}${local.port_pattern}/?$"
  provider_url_pattern = "^https?://${local.host_pattern}${local.port_pattern}${local.path_pattern}$"
  contact_url_pattern  = "^https?://[A-Za-z0-9.-]+${local.port_pattern}${local.path_pattern}(?:[?#](?:[A-Za-z0-9._~!$&'*+,;=:@/?-]|%[0-9A-Fa-f]{2})*)?$"
  email_pattern        = "^${local.atom_pattern}(?:\\.${local.atom_pattern})*@${local.label_pattern}(?:\\.${local.label_pattern})*$"
}
