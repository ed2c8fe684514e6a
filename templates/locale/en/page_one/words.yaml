# The words for the two decisions. A label or a column that is named like a key chooses its word.
selected:
  default: selected
  approved: approved
  accepted: accepted
  admitted: admitted
  hired: hired
  interviewed: interviewed
  invited: invited
  promoted: promoted
  shortlisted: shortlisted
refused:
  default: refused
  declined: declined
  denied: denied
  refused: refused
  rejected: rejected
