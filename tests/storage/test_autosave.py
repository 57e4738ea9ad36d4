"""The writer thread, when it cannot save."""

from tests.support import ROOT, session_from
from tracker.engine import limits
from tracker.play.dispatch import play_line
from tracker.storage.sessions import saved
from tracker.storage.sessions.autosave import Autosave
from tracker.storage.sessions.store import Store

WAREHOUSE = (ROOT / "saves" / "warehouse.toml").read_text(encoding="utf-8")


def saving(path):
    session = session_from(WAREHOUSE, "start")
    (autosave := Autosave(Store(path), session)).save(session)
    assert autosave.flush()
    return session, autosave


def test_a_rescue_copy_that_is_removed_is_written_again(tmp_path):
    session, autosave = saving(path := tmp_path / "night.toml")
    path.write_text("theirs", encoding="utf-8")
    assert not autosave.flush()
    autosave.rescued.unlink()
    assert not autosave.flush()
    assert saved.load(autosave.rescued).fight == session.fight
    autosave.close()


def test_a_session_stops_saving_at_the_limit_and_its_file_still_opens(tmp_path, monkeypatch):
    session, autosave = saving(path := tmp_path / "night.toml")
    monkeypatch.setattr(limits, "FILE_BYTES", path.stat().st_size + 10)
    play_line(session, "attack 5")
    autosave.save(session)
    assert not autosave.flush() and autosave.failure.args["cause"].key == "refuse.session-too-big"
    assert len(saved.load(path).history) == 1
    autosave.close()
