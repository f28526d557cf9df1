"""Saved boards come back whole, and a failed save harms nothing."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from helpers.boards import DATA, GLIDER, any_worlds, boards, drawn, shape
from helpers.rules import FAMILIES
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageSequence

from sparselife import Life, LifeError
from sparselife.engines.controls import Controls
from sparselife.model.pattern_file import Notes
from sparselife.operations.load import Choices, load
from sparselife.operations.save import save
from sparselife.render.framing import PictureOptions
from sparselife.storage import saving
from sparselife.storage.sources import read_file
from sparselife.support import paths
from sparselife.support.text import strip_controls

lines = st.text(max_size=90).map(strip_controls).map(lambda text: " ".join(text.split()))
lines = lines.filter(lambda text: text.isprintable() and "\u2212" not in text)
notes = st.builds(
    Notes,
    lines,
    lines,
    st.lists(lines | st.sampled_from(["x = 1, y = 1", "[code]`!"]), max_size=3).map(tuple),
    st.just(False),
    st.just(frozenset()),
    st.just(False),
)
small_worlds = any_worlds.filter(lambda world: max(world.sides, default=0) < 300)


def saved_and_loaded(board, name):
    save(board, saving.target(name), PictureOptions(), Controls.unwatched())
    loaded = load(read_file(name), Choices())
    assert not loaded.notices
    return loaded.value


@given(
    boards()
    | boards(rules=FAMILIES["generations"] | FAMILIES["built-in table"] | FAMILIES["square"]),
    st.integers(0, 2**256),
    notes,
    st.sampled_from(["a.rle", "a.mc", "a.RLE.GZ", "a.mc.gz"]),
)
def test_rle_and_macrocell_bring_back_everything(board, generation, notes, name):
    board = board._replace(generation=generation, notes=notes)
    assert saved_and_loaded(board, name) == board


@given(boards(small_worlds), st.integers(0, 2**256), st.sampled_from(["a.txt", "a.txt.gz"]))
def test_a_grid_brings_back_the_board(board, generation, name):
    board = board._replace(generation=generation)
    assert saved_and_loaded(board, name) == board


@given(boards(small_worlds), st.sampled_from(["a.cells", "a.lif", "a.cells.gz", "a.lif.gz"]))
def test_the_other_formats_bring_back_the_shape(board, name):
    assert shape(saved_and_loaded(board, name).cells) == shape(board.cells)


@pytest.mark.parametrize(
    "name", ["board.rle", "board.mc", "board.txt", "board.rle.gz", "board.cells", "board.lif"]
)
def test_files_that_an_earlier_version_saved(run, name):
    """These files must never be made anew: that they stay as they are is the point."""
    load = f"load '{DATA / 'saved' / name}'"
    cells, wanted = run(f"{load}; cells").cells, drawn("O........O .........O ........OO", 1, 2)
    if name in ("board.cells", "board.lif"):
        assert shape(cells) == shape(wanted)
    else:
        facts = run(f"{load}; info --json").json
        assert (cells, facts["generation"], facts["rule"], facts["grid"]) == (
            wanted,
            7,
            "B36/S23",
            "K12*,9",
        )


@pytest.mark.parametrize("name", ["default.rle", "default.mc"])
def test_files_saved_from_the_default_torus(run, name):
    load = f"load '{DATA / 'saved/2' / name}'"
    assert run(f"{load}; assert generation == 4; cells").cells == drawn(".O. ..O OOO", 2, 3)
    assert run(f"{load}; size").out == "80x40 torus\n"


@pytest.mark.parametrize(
    ("names", "rule", "generation", "grid", "cells"),
    [
        ("states.rle states.mc", "23/3/200", 0, "T30,20", "1 2 1,3 2 25,4 5 199"),
        ("history.rle history.mc", "LifeHistory", 0, "T30,20", "1 2 1,3 2 2,4 5 6"),
        ("own-rule.rle", "Blink", 0, "T30,20", "1 2 1,3 2 2"),
        ("b0-odd.rle b0-odd.mc", "B03/S23", 1, "T30,20", "1 2"),
        ("small-wide.rle", "R5,C0,M1,S34..58,B34..45,NM", 0, "T8,8", "1 2"),
    ],
)
def test_files_saved_in_other_rule_families(run, names, rule, generation, grid, cells):
    for name in names.split():
        load = f"load '{DATA / 'saved/2' / name}'"
        facts = run(f"{load}; info --json").json
        assert (facts["rule"], facts["generation"], facts["grid"]) == (rule, generation, grid)
        assert run(f"{load}; cells").out.splitlines() == cells.split(",")


def test_a_history_rule_in_macrocell_loads_without_a_warning(run):
    assert "warning" not in run("rule B2/S34HHistory; set 1 1 3; save a.mc; load a.mc").err


def test_a_drawing_that_an_earlier_version_kept(run):
    paths.make_folder_for(paths.state_file("last.mc"))
    Path(paths.state_file("last.mc")).write_bytes((DATA / "saved/last.mc").read_bytes())
    assert run("load last; assert generation == 4; cells").cells == drawn(".O. ..O OOO", 1, 1)
    assert run("load last; reset; cells").cells == GLIDER


def test_rle_lines(run):
    text = run("size 300 300; random --seed 1; step 3; save -").out
    assert text.startswith("#CXRLE Pos=-150,-150 Gen=3\nx = 300, y = 300, rule = B3/S23:T300,300\n")
    assert all(len(line) <= 70 and line[-1] in "bo$!" for line in text.splitlines()[2:])


def test_names_and_formats(run, fails):
    run("load glider; save a; save b.life --format lif; save c --format cells")
    assert sorted(os.listdir()) == ["a.rle", "b.life", "c.cells"]
    assert Path("b.life").read_text().startswith("#Life 1.06\n")
    assert "--format" in fails("save b.life")
    assert "no such folder" in fails("save nowhere/a.rle")
    assert "for a GIF" in fails("save a.rle --frames 3")


def test_a_format_that_loses_the_rule_warns(run):
    assert "cannot hold the rule B36/S23" in run("load highlife-replicator; save a.cells").err
    assert "warning" not in run("load glider; save a.cells").err


def test_a_save_follows_a_symlink_and_keeps_the_mode(run):
    Path("real.rle").touch(0o640)
    Path("link.rle").symlink_to("real.rle")
    run("load glider; save link.rle")
    assert Path("link.rle").is_symlink() and "bo$2bo$3o!" in Path("real.rle").read_text()
    assert Path("real.rle").stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_a_failed_write_leaves_the_old_file(failure):
    def chunks():
        yield b"new"
        raise failure

    Path("a.rle").write_text("old")
    with pytest.raises(type(failure)):
        paths.write_atomically("a.rle", chunks())
    assert os.listdir() == ["a.rle"] and Path("a.rle").read_text() == "old"


@pytest.mark.parametrize(("action", "code"), [("SIG_IGN", 1), ("SIG_DFL", -signal.SIGXFSZ)])
def test_a_full_disk_or_a_kill_in_mid_save(action, code):
    Path("a.rle").write_text("old")
    program = (
        "import resource, signal, sys; from sparselife.cli import main; "
        f"signal.signal(signal.SIGXFSZ, signal.{action}); "
        "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)); "
        "sys.exit(main(['-c', 'size 300 300; random; save a.rle']))"
    )
    assert (
        subprocess.run([sys.executable, "-B", "-c", program], capture_output=True).returncode
        == code
    )
    assert Path("a.rle").read_text() == "old"


def _cells_in(image, scale):
    grey, size = image.convert("L"), (image.width // scale, image.height // scale)
    places = ((x, y) for x in range(size[0]) for y in range(size[1]))
    return {
        (x, y)
        for x, y in places
        if grey.getpixel((x * scale + scale // 2, y * scale + scale // 2)) < 160
    }


def test_a_png_is_cropped_to_the_cells(run):
    run("size 1e9 1e9; load glider; save a.png --scale 10")
    with Image.open("a.png") as image:
        assert image.size == (71, 71) and _cells_in(image, 10) == drawn(".O. ..O OOO", 2, 2)


def test_a_gif_plays_and_leaves_the_board(run):
    run("load glider; save a.gif --frames 3 --step 4 --scale 2 --delay 120; assert generation == 0")
    with Image.open("a.gif") as image:
        frames = [
            (_cells_in(frame, 2), frame.info["duration"]) for frame in ImageSequence.Iterator(image)
        ]
    assert frames == [(drawn(".O. ..O OOO", i, i), 120) for i in (2, 3, 4)]


@pytest.mark.parametrize(("name", "durations"), [("block", [600_000]), ("blinker", [300_000] * 4)])
def test_a_still_frame_is_held_no_longer_than_a_gif_allows(run, name, durations):
    run(f"load {name}; save a.gif --frames 4 --delay 300000")
    with Image.open("a.gif") as image:
        assert [frame.info["duration"] for frame in ImageSequence.Iterator(image)] == durations


def test_a_picture_too_large_names_a_scale(fails):
    assert "--scale 8 would work" in fails("size 1000 1000; random; save a.png --scale 50")


@pytest.mark.parametrize(("asked", "written"), [(25, 30), (5, 10), (0, 10), (40, 40)])
def test_a_delay_that_a_gif_cannot_hold(run, asked, written):
    result = run(f"load blinker; save a.gif --frames 2 --delay {asked}")
    with Image.open("a.gif") as image:
        assert image.info["duration"] == written
    assert (f"the delay is {written} ms" in result.err) == (asked != written)


@pytest.mark.parametrize(("body", "warns"), [("ABC$.AA", True), ("A.A$.AA", False)])
def test_marks_that_were_not_loaded_are_not_dropped_in_silence(run, body, warns):
    Path("h.rle").write_text(f"x = 3, y = 2, rule = LifeHistory\n{body}!")
    assert ("its marks are not in this save" in run("load h.rle; save h.rle").err) == warns


def test_cells_beyond_gollys_reach(run):
    far = "size inf; load glider; step 2^34; save far."
    assert all("Golly misreads" in run(far + format).err for format in ("rle", "lif"))
    assert "warning" not in run(far + "mc").err + run("size inf; set 1e9 -1e9; save a").err


@pytest.mark.filterwarnings("ignore:Golly misreads")
@pytest.mark.parametrize("name", ["a.rle", "a.txt", "a.lif"])
def test_whatever_is_saved_can_be_loaded(name):
    far = Life([(10**120, -(10**290))], size="inf")
    far.save(name)
    assert Life.load(name, size="inf") == far
    for cells in ([(10**400, 0)], [(10**120, 0), (0, 0)]):
        with pytest.raises(LifeError, match="digits"):
            Life(cells, size="inf").save(name)
    assert Life.load(name, size="inf") == far
