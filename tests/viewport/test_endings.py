"""The ways in which a run ends."""

from helpers.terminal import Terminal


def test_one_key_leaves_a_whole_loop():
    with Terminal("-c", "repeat 1000 { random; run }; assert population < 0") as terminal:
        terminal.until("q next  Q quit")
        terminal.type("Q")
        assert terminal.exit_code() == 0 and terminal.is_restored()


def test_that_key_goes_back_to_the_shell():
    with Terminal() as terminal:
        terminal.until("life>")
        terminal.type("for i in 1..999 { random; run }; quit\r", until="Q quit")
        terminal.type("Qecho still-$i\r", until="\nstill-$i")
