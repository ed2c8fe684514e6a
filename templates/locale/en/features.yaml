title: "Appendix: every feature"
introduction:
  screen: >-
    Each feature has a page, in the order of the evidence table. Positive SHAP values and parts of a
    gap favour the group.
  print: >-
    In the order of the evidence table; where groups differ, the worst is given. In report.html each
    feature has a page, with every bin and group, and its charts.
search: Find a feature

brief:
  column: Column {column}.
  missing: Missing in {share:percent}.
  iv: IV {iv:decimal3}.
  bins: Weight of evidence from {low:decimal} (“{low_bin}”) to {high:decimal} (“{high_bin}”).
  shap: Mean SHAP size {size:number}.
  shap_gap: SHAP gap {value} for {who}.
  proxy: Proxy strength {value} for {who}.
  selection_rate: Part of the gap of {group} to {reference}, {part:points} points.
  score: Part of the gap of {group} to {reference}, {part:number}.
  pdp: Its PDP moves by {extent:number}.
  warned_pdp: Its PDP moves by {extent:number}, but rests on unrealistic rows.

headings:
  raised: Raised findings
  groups: By group
  values: By its own value
  effect: Effect on the output

bins:
  caption: Weight of evidence is positive where a bin holds more than its share of the favourable.
  smoothed: "* marks a bin with one class only, which is smoothed."
  too_small:
    one: "{count:whole} bin is too small to be shown."
    other: "{count:whole} bins are too small to be shown."
  heads:
    bin: Bin
    size: {no_protected: Rows, default: People}
    share: Favourable
    woe: Weight of evidence

groups:
  caption: >-
    Small print is the 95% interval. Bars have one scale for all features. ■ flagged, ▲ review,
    ◊ inconclusive.
  heads:
    group: Group
    mean_shap: Mean SHAP
    shap_gap: SHAP gap, SD
    proxy: Proxy AUC
    selection_rate: Part of gap, points
    score: Part of gap
    iv: IV within the group
  against: "{attribute}, against {reference}"
  reference: "{attribute}, the reference"
  alone: "{attribute}"
  another: against {reference}

by_value:
  title: SHAP is lowest at {lowest} and highest at {highest}.
  flat: SHAP is the same at every value shown.
  how:
    no_protected: >-
      Each dot is the mean of a bin, with the middle half of its rows around it; {rows:whole} rows
      in all.
    default: >-
      Each dot is the mean of a bin, with the middle half of its people around it; {rows:whole}
      people in all.
  levels: Only the commonest levels are drawn.
  axis: SHAP value ({units}); positive is favourable
  missing: Where it is missing, the mean is {mean:number}.

left_out:
  bins: Its Information Value was not measured, so it has no bins.
  shap: It has no SHAP values.
  by_value: >-
    This report does not hold its SHAP values against its own value. That needs two bins of enough
    rows, and a release that records them.
  pdp: It has no PDP.
  groups:
    one: "{count:whole} more group is in report.json, under shap, proxies, gaps and iv."
    other: "{count:whole} more groups are in report.json, under shap, proxies, gaps and iv."
  charts: >-
    Only the first {count:whole} features have charts. The figures behind them are in
    tables/pdp.csv, and in report.json under plots.
