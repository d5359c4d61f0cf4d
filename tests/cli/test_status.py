from suture.cli.status import Status


def test_a_log_has_one_line_for_a_stage_that_repeats(capsys):
    status = Status()
    for stage in ("Asking", "Asking", "Running", "Asking"):
        status.stage(stage)
    assert capsys.readouterr().err.split() == ["Asking", "Running", "Asking"]
