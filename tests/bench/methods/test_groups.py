import pandas as pd
import pytest

from bench.errors import InputError
from bench.methods.groups import read_groups

GROUPS, TARGETS = "group\nrest 1\n01\n1\n01\n", "group,target\n01,b\n1,a\n1,b\n"
READ = [0, 1, 2, 1], {0: (), 1: (1,), 2: (0, 1)}


def read(groups="groups.csv", targets="targets.csv"):
    found = read_groups(groups, targets, ["a", "b"], 4)
    return found[0].tolist(), found[1]


@pytest.mark.parametrize(
    ("groups", "targets"),
    [
        (GROUPS, TARGETS),
        ("Each row's group, 2024\n\n" + GROUPS, "What we set\n\n" + TARGETS),
        (GROUPS.replace("\n", "\n\n"), TARGETS.replace("\n", "\n,\n")),
        ("id;Group\n1,5;rest 1\n2;01\n3;1\n4;01", "target\tdose\tgroup\nb\t\t01\na\t2\t1\nb\t3\t1"),
    ],
)
def test_files_as_people_save_them_give_the_same_groups(project, groups, targets):
    project.write("groups.csv", groups)
    project.write("targets.csv", targets)
    assert read() == READ


def test_labels_that_differ_only_in_case_are_one_group(project):
    project.write("groups.csv", "group\nrest\nHigh\nlow\nhigh\n")
    project.write("targets.csv", "group,target\nHIGH,b\nlow,a\nlow,b\n")
    assert read() == READ


def test_a_typed_table_gives_its_groups(project):
    pd.DataFrame({"x": 0.5, "group": GROUPS.splitlines()[1:]}).to_parquet("groups.parquet")
    project.write("targets.csv", TARGETS)
    assert read("groups.parquet") == READ


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ("unit\n1\n", "header that names 'group'"),
        ("group,group\n1,2\n", "names 'group' once"),
        ("title\n\nid,group\n1,a\n2,\n", "Line 5"),
        ("group\n1,5\n", "Line 2"),
        ("group\n1\n\n2\n3\n", "has 3 rows, but its table has 4"),
    ],
)
def test_a_row_without_one_clear_group_is_refused(project, groups, message):
    project.write("groups.csv", groups)
    with pytest.raises(InputError, match=message):
        read()
