"""Test rows are new to the model: no index, copy, subject or neighbour in time gives them away."""

import numpy as np
import pandas as pd
import pytest

from cart import RandomForest
from cart.data.splits import Splitter, stratified_folds, stratified_split
from cart.data.table import TableError, parse_table
from cart.data.thyroid import thyroid
from cart.evaluate.validation import cross_validate
from cart.metrics import roc_auc

FAULTS = ("index", "copies", "subjects", "order")


def made_up(rng, faults=(), signal=0.0, rows=600):
    """A frame whose label depends on its features only by `signal`."""
    X, risk = rng.normal(size=(rows, 4)), rng.normal(size=rows)
    extra = {}
    if "order" in faults:  # sensors drift, and alarms come in bursts
        X = 0.15 * X + rng.normal(size=(rows // 6, 4)).repeat(6, axis=0)
        risk = 0.15 * risk + rng.normal(size=rows // 6).repeat(6)
        extra["when"] = pd.date_range("2026-03-01", periods=rows, freq="h")
    if "subjects" in faults:
        who = rng.permutation(rows) // 5
        X = 0.15 * X + rng.normal(size=(rows // 5, 4))[who]
        risk = 0.15 * risk + rng.normal(size=rows // 5)[who]
        name, form = [("patient_id", "{}"), ("Subject", "S{}"), ("ref", "P{:03}")][rng.integers(3)]
        extra[name] = [form.format(i) for i in who]
    risk = risk + signal * X[:, 0]
    frame = pd.DataFrame(extra | dict(zip("abcd", X.round(2).T, strict=True)))
    frame["fault"] = (risk > np.quantile(risk, 0.8)).astype(int)
    if "index" in faults:  # as after joining a frame of each class, or sorting by label
        by_class = frame.groupby("fault").cumcount()
        frame.index = np.array([by_class, 3 * frame.fault.rank(method="first")], int)[
            rng.integers(2)
        ]
    if "order" in faults and rng.integers(2):
        frame = frame[::-1]
    if "copies" in faults:
        frame = pd.concat([frame, *[frame[frame.fault == 1]] * rng.integers(1, 3)])
    return frame if "order" in faults else frame.sample(frac=1, random_state=rng)


def read(frame, index=False, **options):
    return parse_table(frame.to_csv(index=index).encode(), "fault", 1, **options)


def auc(table, splits):
    X, y = table.X, table.y
    fitted = ((RandomForest(n_estimators=10).fit(X[a], y[a]), b) for a, b in splits)
    return np.mean([roc_auc(y[b], model.predict_proba(X[b])[:, 1]) for model, b in fitted])


def random_mixes(seed, signal):
    rng = np.random.default_rng(seed)
    for mix in range(16):
        faults = [fault for bit, fault in enumerate(FAULTS) if mix >> bit & 1]
        yield faults, read(made_up(rng, faults, signal), "index" in faults)


def test_noise_is_chance_under_every_mix():
    scores = []
    for faults, table in random_mixes(0, signal=0):
        assert table.columns == list("abcd")
        scores.append(auc(table, table.splitter.folds(table.y)))
        if set(faults) - {"index"}:  # or this test could not fail
            assert auc(table, stratified_folds(table.y, 3)) > 0.68, faults
    assert max(scores) < 0.66
    assert abs(np.mean(scores) - 0.5) < 0.035


@pytest.mark.parametrize("rows", [slice(100, None), np.arange(600) % 7 > 0, np.arange(600)[::-1]])
def test_a_slice_or_a_copy_of_the_labels_still_keeps_subjects_together(rows):
    table = read(made_up(np.random.default_rng(0), ["subjects"]))
    X, y, who = table.X[rows][5:], table.y[rows].copy().astype(bool)[5:], table.groups[rows][5:]
    folds = cross_validate(RandomForest(2), X, y)
    assert sum(len(set(who[fold.rows])) for fold in folds) == len(set(who))


def test_rows_that_are_chosen_twice_are_copies():
    table, twice = read(made_up(np.random.default_rng(0))), np.arange(900) % 600
    folds = cross_validate(RandomForest(2), table.X[twice], table.y[twice])
    assert sum(len(set(twice[fold.rows])) for fold in folds) == 600


def test_skill_survives_every_mix():
    for faults, table in random_mixes(1, signal=3):
        assert auc(table, table.splitter.folds(table.y)) > 0.85, faults


def test_every_split_keeps_every_rule_and_so_does_the_threshold_s():
    for faults, table in random_mixes(2, signal=0):
        _, same_row = np.unique(table.X, axis=0, return_inverse=True)
        outer = [*table.splitter.folds(table.y), table.splitter.hold_out(table.y)]
        inner = [
            [train[rows] for rows in table.splitter.subset(train).hold_out(table.y[train], 0.3)]
            for train, _ in outer
        ]
        for train, test in outer + inner:
            assert set(table.y[train]) == set(table.y[test]) == {0, 1}
            assert set(same_row[train]).isdisjoint(same_row[test])
            if "subjects" in faults:
                assert set(table.groups[train]).isdisjoint(table.groups[test])
            if "order" in faults:
                assert table.times[train].max() < table.times[test].min()
        tested = np.bincount(np.concatenate([test for _, test in outer[:-1]]), None, len(table.y))
        assert tested.max() == 1 and (tested.all() or "order" in faults)


def test_an_honest_table_is_split_as_ever():
    table = read(made_up(np.random.default_rng(0)))
    np.testing.assert_equal(table.splitter.folds(table.y, 4, 7), stratified_folds(table.y, 4, 7))
    np.testing.assert_equal(table.splitter.hold_out(table.y), stratified_split(table.y))
    assert table.splitter.description.startswith("Rows are split at random")


def test_the_plain_splits_are_those_that_saved_scripts_expect():
    y = np.arange(12) % 3 == 0
    order = np.random.default_rng(5).permutation(12)
    common, rare = order[~y[order]], order[y[order]]
    assert set(stratified_split(y, 0.25, 5)[1]) == {*common[:2], rare[0]}
    assert set(stratified_folds(y, 3, 5)[1][1]) == set(np.r_[common, rare][1::3])


FEW_VALUES = {
    "three categories": lambda rng: rng.integers(0, [4, 2, 2], (900, 3)),
    "age, sex and ward": lambda rng: rng.integers([18, 0, 0], [90, 2, 4], (900, 3)),
    "one-hot": lambda rng: np.hstack([np.eye(k)[rng.integers(0, k, 900)] for k in (5, 4, 3)]),
    "rare flags": lambda rng: rng.random((900, 10)) < 0.1,
    "rounded": lambda rng: rng.normal(size=(900, 2)).round(1),
    "a code and its name": lambda rng: rng.integers(0, 25, (900, 2))[:, [0, 1, 1]],
    "mostly idle": lambda rng: rng.random((900, 5)) * (rng.random((900, 1)) < 0.5),
}


@pytest.mark.parametrize("kind", FEW_VALUES)
def test_rows_that_repeat_for_want_of_values_are_not_copies(kind):
    X = FEW_VALUES[kind](np.random.default_rng(0))
    assert len(np.unique(X, axis=0)) < 850
    assert Splitter.of(X).groups is None


def test_copies_are_found_from_x_alone():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 3)).round(2)
    X[0] = [np.nan, 0.0, 1.23]
    assert Splitter.of(np.vstack([X, [-np.nan, -0.0, 1.23]])).groups[-1] == 0
    assert Splitter.of(np.vstack([X, X])).copies == 300
    coarse = rng.integers(0, 10, (600, 3))
    groups = Splitter.of(np.vstack([coarse, *[coarse[:30]] * 8])).groups
    assert (groups[600:] == np.tile(groups[:30], 8)).all()


def test_copies_stay_together_when_one_coarse_column_is_chosen():
    frame = made_up(np.random.default_rng(0), ["copies"])
    assert read(frame, columns=["a"]).splitter.copies == len(frame) - 600


def test_a_copy_joins_two_subjects():
    X = np.random.default_rng(0).random((60, 3))
    X[59] = X[0]
    groups = Splitter.of(X, groups=[f"s{i // 2}" for i in range(60)]).groups
    assert np.flatnonzero(groups == groups[0]).tolist() == [0, 1, 58, 59]


def test_the_thyroid_table_s_repeated_rows_stay_together():
    table = thyroid()
    _, row = np.unique(np.nan_to_num(table.X, nan=-1), axis=0, return_inverse=True)
    assert np.count_nonzero(np.bincount(row) > 1) == 77
    for train, test in table.splitter.folds(table.y):
        assert set(row[train]).isdisjoint(row[test])
        assert abs(table.y[test].sum() - 151 / 5) < 2 and abs(len(test) - 3163 / 5) < 3
    assert "78 found" in table.splitter.description


@pytest.mark.parametrize("name", ["", "Unnamed: 0", "index", "level_0", "X", "...1", "rownames"])
def test_a_saved_index_is_never_a_feature(name):
    frame = made_up(np.random.default_rng(0))
    frame.insert(0, name, frame.index * 1000 + 7)
    assert read(frame).columns == list("abcd")


def test_an_index_with_gaps_and_no_header():
    frame = made_up(np.random.default_rng(0))[:300]
    assert parse_table(frame.to_csv(header=False).encode()).set_aside == ["column 1"]


@pytest.mark.parametrize(
    ("name", "levels", "form", "is_group"),
    [
        ("PATIENTID", 6, "{}", True),
        ("rat_id", 12, "{}", True),
        ("customer", 50, "{}", True),
        ("email", 200, "a{}@example.org", True),
        ("sensor", 50, "{}", False),
        ("type_id", 4, "{}", False),
        ("region", 40, "r{}", False),
        ("age", 70, "{}", False),
        ("index", 50, "{}", False),
    ],
)
def test_which_columns_name_subjects(name, levels, form, is_group):
    frame = made_up(np.random.default_rng(0))
    frame.insert(2, name, [form.format(i % levels) for i in range(600)])
    table = read(frame)
    assert (table.group == name, name not in table.columns) == (is_group, is_group)


def test_naming_the_columns_or_turning_them_off():
    frame = made_up(np.random.default_rng(0), ["order"]).sort_values("when")
    frame = frame.assign(user_id=np.arange(600) // 4, site=np.arange(600) % 7)
    found = read(frame)
    assert found.splitter.description == (
        "Test rows are later, by 'when', than all their training rows, "
        "and rows with the same 'user_id' stay on one side of every split."
    )
    off = read(frame, group=False, time=False)
    assert (off.splitter.groups, off.splitter.time, off.date_columns) == (None, None, ["when"])
    shuffled = frame.sample(frac=1, random_state=0)
    assert read(shuffled).time is None
    named = read(shuffled, group="SITE", time=1)
    assert (named.group, named.time, named.columns) == ("site", "when", list("abcd"))
    for options, cause in [({"group": "fault"}, "is the target"), ({"time": "z"}, "no column")]:
        with pytest.raises(TableError, match=cause):
            read(frame, **options)
    with pytest.raises(TableError, match="holds text"):
        read(frame.assign(site="north"), time="site")


def test_other_kinds_of_log():
    frame = made_up(np.random.default_rng(0), ["order"]).sort_values("when")
    late_entries = frame.iloc[np.argsort(np.arange(600) + 3 * (np.arange(600) % 4 == 0))]
    assert read(late_entries).time == "when"
    assert read(frame.assign(when=frame.when.dt.date, clock=frame.when.dt.time)).time == "when"
    assert read(frame.set_index("when").rename_axis(None), index=True).time == "column 1"
    seconds = frame.drop(columns="when").assign(timestamp=1_700_000_000 + 3600 * np.arange(600))
    assert read(seconds).time == "timestamp"


def test_a_log_is_cut_between_its_bursts():
    burst = np.arange(600) // 20
    y = np.isin(burst, [1, 5, 13, 22, 26]) & (np.arange(600) % 3 > 0)
    splits = Splitter(time=np.arange(600.0)).folds(y)
    assert len(splits) >= 3 and splits[-1][1][-1] == 599
    for train, test in splits:
        assert y[test].any() and set(burst[train][y[train]]).isdisjoint(burst[test][y[test]])


def test_a_log_with_few_positives_gives_fewer_folds():
    y = np.isin(np.arange(600), [10, 30, 50, 70, 250, 450])
    splits = Splitter(time=np.arange(600.0)).folds(y)
    assert [y[test].sum() for _, test in splits] == [1, 1]


@pytest.mark.parametrize("form", [str, pd.Timestamp, lambda day: day.timestamp()])
def test_time_in_any_usual_form(form):
    time = [form(day) for day in pd.date_range("2026-01-01", periods=40)[::-1]]
    _, test = Splitter.of(np.eye(40), time=time).hold_out(np.arange(40) % 4 == 0)
    assert test.tolist() == list(range(10))


def test_errors_use_the_table_s_own_words():
    frame = made_up(np.random.default_rng(0), ["order"]).sort_values("when")
    early = frame.assign(fault=((np.arange(600) < 60) & (np.arange(600) % 3 == 0)).astype(int))
    for table, cause in [
        (read(early), r"too few periods have '1' in 'fault'.* to row 58 of 600"),
        (
            read(frame.assign(patient_id=np.arange(600) % 3), time=False),
            "at least 5 'patient_id' groups of each class, but '0' in 'fault' has 3",
        ),
        (read(early[57:], time=False), "5 rows of each class, but '1' in 'fault' has 1"),
    ]:
        with pytest.raises(ValueError, match=cause):
            table.splitter.folds(table.y)
    with pytest.raises(ValueError, match=r"groups must have shape \(4,\)"):
        Splitter.of(np.eye(4), groups=[1, 2])
    with pytest.raises(ValueError, match="time must hold numbers or dates"):
        Splitter.of(np.eye(2), time=["soon", "later"])


def visits(rng, subjects=100, likeness=0.15):
    who = rng.permutation(np.repeat(np.arange(subjects), 4))
    X = rng.normal(size=(subjects, 3))[who] + likeness * rng.normal(size=(len(who), 3))
    frame = pd.DataFrame(X.round(2), columns=list("abc"))
    return frame.assign(fault=(rng.permutation(subjects) < subjects / 5)[who] * 1), who


@pytest.mark.parametrize("likeness", [0.15, 10])
def test_an_id_is_known_by_its_rows_whatever_its_name(likeness):
    frame, who = visits(np.random.default_rng(0), likeness=likeness)
    frame.insert(1, "Kundennummer", 5000 + 37 * who)
    frame.insert(0, "age", np.random.default_rng(1).integers(20, 60, 100)[who])
    table = read(frame)
    assert (table.group, table.columns) == ("Kundennummer", ["age", "a", "b", "c"])
    assert read(frame, group=False).group is None


def test_measurements_and_categories_are_not_taken_for_ids():
    for seed in range(30):
        rng = np.random.default_rng(seed)
        rows = rng.choice([150, 600, 3000])
        age, level = rng.integers(20, 90, rows), rng.integers(40, size=rows)
        amount = rng.lognormal(2, 1.5, rows).round()
        risk = [age / 3, np.log1p(amount) * 9, 2 * rng.normal(size=40)[level]][seed % 3]
        risk = risk + rng.logistic(size=rows)
        frame = pd.DataFrame(
            {"age": age, "amount": amount, "kind": level, "a": age + rng.normal(size=rows)}
        )
        frame["fault"] = (risk > np.quantile(risk, 0.9)) * 1
        frame["kind"] = (
            frame.kind
            if seed % 2 or rows < 600
            else [chr(65 + i % 20) * (1 + i // 20) for i in level]
        )
        copied = pd.concat([frame, *[frame[frame.fault == 1]] * 5, frame])
        assert (read(frame).group, read(copied).group) == (None, None), seed


@pytest.mark.parametrize(
    ("name", "start", "step"), [("logged", 46_000, 1 / 24), ("seen", 1.77e9, 60), ("step", 0, 0.5)]
)
def test_a_log_whose_clock_is_a_number(name, start, step):
    frame = made_up(np.random.default_rng(0))
    frame.insert(0, name, start + step * np.arange(len(frame)))
    assert read(frame).time == name
    assert read(frame.sample(frac=1, random_state=0)).time is None
