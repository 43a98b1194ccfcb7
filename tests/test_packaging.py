import shlex
from configparser import ConfigParser

import srsly
from packaging.requirements import Requirement


def test_project_commands_split_alike_on_windows(project):
    """There, weasel leaves quotation marks in the arguments."""
    for command in srsly.read_yaml(project / "project.yml")["commands"]:
        for line in command["script"]:
            assert shlex.split(line, posix=False) == shlex.split(line)


def test_no_xgboost_that_misreads_the_classifier_is_allowed(project):
    config = ConfigParser()
    config.read(project / "setup.cfg")
    allowed = Requirement(config["options.extras_require"]["splice"].strip()).specifier
    assert list(allowed.filter(["2.1.4", "3.0.5", "3.1.0"])) == ["3.1.0"]
