from pathlib import Path

import pytest

from eventspot import InputError
from eventspot.experiments.file import read_experiment
from eventspot.training.plan import Request, resolved_settings

SHIPPED = sorted((Path(__file__).parents[2] / "experiments").glob("*.toml"))
CLAIM = "[[claims]]\nname = 'c'\nsystem = 'A'\n"


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_the_shipped_experiments_name_real_and_distinct_systems(path):
    experiment = read_experiment(path)
    assert experiment.seeds == [0, 1, 2]
    for name, corpus in experiment.corpora.items():
        recipes = [experiment.systems[one].recipe(name) for one in experiment.systems_on(name)]
        requests = [
            Request(
                documents=[],
                arch=recipe.arch,
                lang=corpus.lang,
                preset=recipe.preset or "default",
                changes=recipe.settings,
                facts={},
            )
            for recipe in recipes
        ]
        assert len({repr(resolved_settings(request)) for request in requests}) == len(recipes) > 1


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("arch = hnn\n", r"trial.toml: .*line 13"),
        ("[systems.B]\narhc = 'hnn'", "systems.B: .*`arhc`.*keys here are: arch"),
        ("[systems.B]\narch = 'hmm'", "systems.B: There is no architecture 'hmm'"),
        ("[systems.B]\npreset = 'best'", "systems.B: There is no preset 'best'"),
        ("[systems.B]\nsettings = { epoch = 3 }", "systems.B: There is no setting 'epoch'"),
        ("[systems.B]\nsettings = { epochs = 0 }", "systems.B: Bad setting.*epochs"),
        ("[systems.B]\nvectors = 'lost.vec'", "systems.B: lost.vec: no such file"),
        ("[systems.B]\nvectors = 'none'\nlexicon = 'lost.txt'", "lost.txt: no such lexicon"),
        ("lexicon = 'none'", "systems.A: hnn reads no lexicon"),
        ("[systems.B]\narch = 'maxent'\nvectors = 'default'", "maxent reads no vectors"),
        ("[systems.A.on.blogs]", "systems.A.on: There is no corpus 'blogs'"),
        ("[[tables]]\ntitle = 't'\nrows = ['Z']", "table 't': There is no system 'Z'"),
        ("[[tables]]\ntitle = 't'\ncolumns = ['f2']", "no column 'f2'.*mismatch.recall"),
        ("[[tables]]\nrows = ['A']", "tables, entry 1: .*`title`"),
        (CLAIM + "against = 'Z'", "claim 'c': There is no system 'Z'"),
        (CLAIM + "against = 'A'\nmeasure = 'speed'", "There is no measure 'speed'"),
        ("[corpora.b]\ntrain = 'x'\ndev = 'x'\ntest = 'x'", "corpora.b: There is no .*x.*--data"),
        ("[corpora.b]\ntrain = {}\ndev = {}\ntest = {}", "corpora.b: train has no path"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(bench, more, message):
    bench.describe(bench.system("A") + more)
    with pytest.raises(InputError, match=message):
        bench.compare(train=True)
    assert not bench.output.exists()


def test_several_mistakes_are_shown_at_once(bench):
    bench.describe(bench.system("A", "sise = 1") + bench.system("B", arch="hmm"))
    with pytest.raises(InputError, match=r"systems.A: .*'sise'.*\n.*systems.B: .*'hmm'"):
        bench.compare()


@pytest.mark.parametrize(
    "options", [{"systems": ["Z"]}, {"corpora": ["Z"]}, {"seeds": [7]}, {"split": "train"}]
)
def test_only_what_the_file_has_can_be_selected(bench, options):
    bench.describe(bench.system("A"))
    with pytest.raises(InputError, match=r"There is no .*Choose"):
        bench.compare(**options)


def test_a_file_saved_on_windows_reads_the_same(bench):
    bench.describe(bench.system("字"), top='about = """one\ntwo"""')
    plain = read_experiment(bench.path)
    bench.path.write_text(bench.path.read_text("utf-8"), "utf-8-sig", newline="\r\n")
    assert read_experiment(bench.path) == plain


def test_id_lists_split_one_source_and_must_not_overlap(bench):
    lists = {"train": "zh0\nzh1", "dev": "zh2", "test": "zh3\nzh5"}
    for split, ids in lists.items():
        (bench.folder / f"{split}.txt").write_text(ids)
    corpus = "[corpora.news]\npath = 'train.jsonl'\ntypes = ['收购', '减持']\n"
    corpus += "".join(f"{split} = {{ ids = '{split}.txt' }}\n" for split in lists)
    bench.describe(bench.system("A"), corpus=corpus)
    splits = bench.plan()["news", "A"][0].data.splits
    assert {name: "\n".join(d.id for d in own) for name, own in splits.items()} == lists
    assert [event.type for event in splits["dev"][0].events] == ["减持"]

    (bench.folder / "test.txt").write_text("zh0")
    with pytest.raises(InputError, match="train and test share documents: zh0"):
        bench.plan()
