# The frame round the sections, and the pieces that they share.
default_title: Fairness audit
contents: Contents
summary: Summary
number: Page {page} of {pages}
see_page: ", page {page}"
chart_alt: Chart. {title} {description}
logo: Logo
stand_in_note:
  score: >-
    This section explains a stand-in that auditor fitted to the recorded score, not a model in use.
  decision: >-
    This section explains a stand-in that auditor fitted to the recorded decision, not a model in
    use.
  outcome: >-
    This section explains a stand-in that auditor fitted to the recorded outcome, not a model in
    use.
people:
  in_rows: rows
  default: people
more_features:
  on_pages:
    one: "{count:whole} more feature is in the appendix of features, and in {file}."
    other: "{count:whole} more features are in the appendix of features, and in {file}."
  in_file:
    one: "{count:whole} more feature is in {file}."
    other: "{count:whole} more features are in {file}."
more_findings:
  one: "{count:whole} more such finding is in the list of raised findings."
  other: "{count:whole} more such findings are in the list of raised findings."
more_attributes:
  one: "{count:whole} attribute has its tables here, but no charts."
  other: "{count:whole} attributes have their tables here, but no charts."
