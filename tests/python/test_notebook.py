"""The example notebook, in a real kernel."""

import json
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

EXAMPLE = Path(__file__).parents[2] / "examples/notebook.ipynb"


def shown(cell):
    return "".join(
        each.get("text") or each.get("data", {}).get("text/plain", "") for each in cell.outputs
    )


@pytest.mark.slow
def test_the_example_reaches_a_figure_and_an_edit_reruns_its_learner(tmp_path, monkeypatch):
    kernel = tmp_path / "kernels/current"
    kernel.mkdir(parents=True)
    line = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    (kernel / "kernel.json").write_text(json.dumps({"argv": line, "display_name": "current"}))
    for variable in ("JUPYTER_PATH", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
        monkeypatch.setenv(variable, str(tmp_path))

    notebook = nbformat.read(EXAMPLE, as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in code)
    _, definition, study, table, figure = code
    edit = definition.source.replace("POWER = 2", "POWER = 1")
    with_pyplot = f"import matplotlib.pyplot as plt\nplt.close(plt.figure())\n{figure.source}"
    sources = definition.source, study.source, edit, study.source, with_pyplot
    _, again, _, edited, second_figure = more = [nbformat.v4.new_code_cell(s) for s in sources]
    notebook.cells += more
    resources = {"metadata": {"path": tmp_path}}
    NotebookClient(notebook, kernel_name="current", resources=resources).execute()

    assert "75 jobs to run, 0 already stored" in shown(study) and "\r75/75 jobs" in shown(study)
    assert "Failed" not in shown(study) and "Warning" not in shown(study)
    assert "0 jobs to run, 75 already stored" in shown(again)
    assert "Mine: 25 jobs to run, since its code changed" in shown(edited)
    first, same, other = (cell.outputs[-1].data["text/html"] for cell in (study, again, edited))
    assert "mean rank" in first and first == same != other
    assert "GaussianNB" in shown(table)
    for cell in (figure, second_figure):
        assert ["image/png" in output.data for output in cell.outputs] == [True]
