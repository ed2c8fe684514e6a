# What `auditor check` prints.
table: {one: "{table}: {count:whole} row", other: "{table}: {count:whole} rows"}
join: "Joined with {table} on {on:listed}: {matched:whole} matched, {unmatched:whole} did not"
outcome: "Outcome: {column}"
decision: "Decision: {column}"
score: "Score: {column}"
better: {higher: higher is better, lower: lower is better}
labels:
  favourable: "favourable: {labels}"
  unfavourable: "unfavourable: {labels}"
  not_recorded: "not recorded: {labels}"
  no_favourable: nobody has a favourable label
  no_unfavourable: nobody has an unfavourable label
model: "Model: {kind} ({library}); it scores a sample from {range:span_number}"
stand_in:
  outcome: "Model: a stand-in, to be fitted to the outcome"
  decision: "Model: a stand-in, to be fitted to the decision"
  score: "Model: a stand-in, to be fitted to the score"
protected: "Protected: {attribute}"
group: "{group}: {people:whole}"
probabilities: "probabilities of {groups}"
features: "Features:"
feature: "{feature}: {facts}"
kind:
  number: number
  date: date
  label: {one: "{count:whole} label", other: "{count:whole} labels"}
missing: "about {share:percent0} missing"
not_an_input: not a model input
note: "Note: {note}"
ready: "Ready to run. Page one will say:"
