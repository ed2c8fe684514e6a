title: Sign-off
about: {name: "System:", version: "Version:", purpose: "Purpose:", period: "Period:"}
stated: "{value}."
report_label: "Report:"
report:
  in_rows: “{title}” of {date}, on {count:whole} rows{hashes}.
  default: “{title}” of {date}, on {count:whole} people{hashes}.
hash: "; {input} {hash}"
no_approval: >-
  This report records measurements. It is not an approval until a person completes the block below.
heads: {role: Role, name: Name, decision: Decision, date: Date, signature: Signature}
roles: {owner: Owner, reviewer: Reviewer}
