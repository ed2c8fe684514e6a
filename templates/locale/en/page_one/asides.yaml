reference_label: "The named reference:"
remarks_label: "Remarks on plots and leakage:"
remark: "{check} ({features})"
remarks: "{remarks}."
details: Details
untold:
  one: "{count:whole} more matter is told under {link}."
  other: "{count:whole} more matters are told under {link}."
untold_link: the raised findings
