"""The stated baseline: the audit as a careful analyst assembles it from the usual libraries.

    python peer_stack.py FOLDER        (a folder written by workload.py)

It takes each library's quick route: no Fairlearn bootstrap, path-dependent TreeSHAP, and samples
for SHAP, proxies and PDP. It has no realism check, ALE, gap attribution or findings, so it does
less than auditor does. It is a yardstick for time and memory, not an example of style.
"""

import io
import sys
import time
from pathlib import Path

clock = [time.perf_counter()]

import jinja2
import matplotlib

matplotlib.use("svg")
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import shap
import weasyprint
from fairlearn.metrics import MetricFrame, false_positive_rate, selection_rate, true_positive_rate
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.inspection import partial_dependence
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

PROTECTED = ["race", "sex"]
SHAP_ROWS_PER_CELL, PROXY_ROWS, PDP_ROWS, PDP_GRID = 400, 20_000, 1_000, 20
charts = []


def lap(stage):
    clock.append(time.perf_counter())
    print(f"{stage:10}{clock[-1] - clock[-2]:7.2f} s", flush=True)


def keep(figure):
    text = io.StringIO()
    figure.savefig(text, format="svg")
    plt.close(figure)
    charts.append(text.getvalue()[text.getvalue().index("<svg") :])


lap("import")
folder = Path(sys.argv[1])
table = pd.read_parquet(folder / "data.parquet")
model = XGBClassifier()
model.load_model(folder / "model.json")
x, y = table[model.feature_names_in_], table.repaid
score = model.predict_proba(x)[:, 1]
lap("score")

rates = {"selection": selection_rate, "tpr": true_positive_rate, "fpr": false_positive_rate}
tables = []
for by in (["race"], ["sex"], PROTECTED):
    groups = table[by]
    frame = MetricFrame(metrics=rates, y_true=y, y_pred=score >= 0.5, sensitive_features=groups)
    auc = MetricFrame(metrics=roc_auc_score, y_true=y, y_pred=score, sensitive_features=groups)
    tables.append(frame.by_group.assign(auc=auc.by_group))
lap("metrics")

woe, iv = {}, {}
for name in x:
    bins = y.groupby(pd.qcut(x[name], 10, duplicates="drop")).agg(["sum", "count"])
    events, others = bins["sum"] / y.sum(), (bins["count"] - bins["sum"]) / (1 - y).sum()
    woe[name] = np.log(events.clip(1e-4) / others.clip(1e-4))
    iv[name] = ((events - others) * woe[name]).sum()
tables.append(pd.Series(iv, name="iv").to_frame())
lap("iv")

shuffled = table.sample(min(len(table), 200_000), random_state=0)
cells = shuffled.groupby(PROTECTED).head(SHAP_ROWS_PER_CELL)
values = pd.DataFrame(
    shap.TreeExplainer(model).shap_values(cells[x.columns]), cells.index, x.columns
)
importance = [values.abs().groupby(cells[name]).mean().T for name in PROTECTED]
tables += importance
lap("shap")

sample = shuffled.head(PROXY_ROWS)
for name in PROTECTED:
    how = {"y": sample[name], "cv": 3, "scoring": "roc_auc_ovr"}
    stump = DecisionTreeClassifier(max_leaf_nodes=10)
    auc = {f: cross_val_score(stump, sample[[f]], **how).mean() for f in x}
    auc["all"] = cross_val_score(HistGradientBoostingClassifier(), sample[x.columns], **how).mean()
    tables.append(pd.Series(auc, name=name).to_frame())
lap("proxies")

rows = shuffled[x.columns].head(PDP_ROWS)
curves = {f: partial_dependence(model, rows, [f], kind="both", grid_resolution=PDP_GRID) for f in x}
correlation = sample[x.columns].corr("spearman")
lap("pdp")

for name in x:
    figure, axes = plt.subplots(figsize=(5, 2.5))
    axes.bar(woe[name].index.astype(str), woe[name])
    keep(figure)
    figure, axes = plt.subplots(figsize=(5, 2.5))
    grid = curves[name].grid_values[0]
    axes.plot(grid, curves[name].individual[0, :30].T, color="0.8")
    axes.plot(grid, curves[name].average[0])
    keep(figure)
for frame in importance + tables[:3]:
    keep(frame.head(15).plot.barh().figure)
figure, axes = plt.subplots()
axes.imshow(correlation)
keep(figure)
lap("charts")

page = "{% for t in tables %}{{ t.round(3).to_html() }}{% endfor %}{{ charts|join }}"
html = jinja2.Template(page).render(tables=tables, charts=charts)
(folder / "peer.html").write_text(html)
weasyprint.HTML(string=html).write_pdf(folder / "peer.pdf")
lap("pdf")
print(f"{'total':10}{clock[-1] - clock[0]:7.2f} s")
