"""Redaction of credentials in text, and in everything that a job logs or writes. Each credential contains "Zq"."""

import threading
import traceback
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import numpy as np
import pytest
from field_area import SyntheticSurvey, run_task_with_log
from hypothesis import given
from hypothesis import strategies as st
from rasters import write_raster
from samples import RecordingFeedback, write_vector

from exactforest import api
from exactforest.cli import main
from exactforest.engine.runtime.redaction import redact_text

SOURCE_TEMPLATES = [
    "PG:dbname=rocks password={} user=ann",
    "PG:dbname=rocks password = '{0} \\' {0}' user=ann",
    "PG:password=XXXXXXX {}' user=ann",
    "postgresql://ann:{}@localhost:5432/rocks",
    "postgresql://localhost/rocks?password={}",
    "/vsicurl/https://ann:{0}@{0}@localhost/a.tif",
    "/vsicurl/https://localhost/a.tif?sv=1&k={}&se=2",
    "/vsicurl?header.X={}&url=https%3A%2F%2Flocalhost",
    'NETCDF:"/vsicurl/https://localhost/a.nc?X-Amz-Signature={}":potassium',
    "/data/https:/ann:{}@localhost/classes.csv",
    "MSSQL:server=localhost;PWD={0} {0};database=rocks",
    "MYSQL:rocks,user=ann,password={}",
    "OCI:ann/{}@rocks",
    "ann:x{}@localhost:8786",
    "<UserPwd>ann:{}</UserPwd>",
    "a.tif?code={}",
]


@pytest.mark.parametrize("source_template", SOURCE_TEMPLATES)
@given(st.text("Zq9/+%!#$_-", max_size=6))
def test_redact_text_credential_is_removed(source_template, credential):
    for sentence in ("{}", "Cannot read {}: no such file.", "`{}' is not recognized", "“{}”"):
        redacted = redact_text(sentence.format(source_template.format(f"Zq{credential}Zq")))
        assert "Zq" not in redacted
        assert redacted == redact_text(redacted)


def test_redact_text_open_option_is_removed_to_end():
    assert redact_text("PASSWORD=two words") == "PASSWORD=***"


@pytest.mark.parametrize(
    "text",
    [
        r"C:\Users\ann@home\passwords\a.tif",
        "C:/maps/a@2x.tif|layername=token",
        'NETCDF:"survey.nc":potassium',
        "survey:K@1",
        "http://localhost:8080/tiles/a@2x.png",
        "tcp://localhost:8786",
        "PG:dbname=rocks authcfg=ab12345 key='id'",
        "Cannot read a.tif: a.tif, band 1: IReadBlock failed",
        "Is it granite? Basic volcanics, or bypass=1.",
    ],
)
def test_redact_text_without_credential_is_unchanged(text):
    assert redact_text(text) == text


class RangeRequestHandler(SimpleHTTPRequestHandler):
    """Serves byte ranges of the files in `server.directory`, to requests that carry the credential."""

    def do_GET(self):
        path = self.server.directory / urlsplit(self.path).path.lstrip("/")
        if not path.is_file() or not ("Zq" in self.path or "Authorization" in self.headers):
            return self.send_error(404)
        content = path.read_bytes()
        start, end = map(int, self.headers.get("Range", f"={0}-{len(content)}").partition("=")[2].split("-"))
        body = content[start : end + 1]
        self.send_response(206 if "Range" in self.headers else 200)
        self.send_header("Content-Range", f"bytes {start}-{start + len(body) - 1}/{len(content)}")
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body if self.command == "GET" else b"")

    def do_HEAD(self):
        self.do_GET()

    def log_message(self, *_):
        pass


@pytest.fixture(params=["http://{host}/{name}?sv=1&sig=Zq1/Zq2.Zq3", "http://ann:Zq1@{host}/{name}"])
def get_url(request, tmp_path, monkeypatch):
    """A function from a file name to its URL, with a credential, on a local server."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    survey = SyntheticSurvey(tmp_path)
    write_vector(
        tmp_path / "stations.gpkg", survey.xy[:60], {"class": survey.sample_labels[:60], "k": survey.xy[:60, 0]}
    )
    # An uncompressed raster would be fetched row by row.
    write_raster(tmp_path / "predictors.tif", survey.predictor_stack, creation_options=["COMPRESS=DEFLATE"])
    (tmp_path / "truncated.tif").write_bytes((tmp_path / "predictors.tif").read_bytes()[:9000])
    (tmp_path / "text.tif").write_text("no raster")
    with ThreadingHTTPServer(("127.0.0.1", 0), RangeRequestHandler) as server:
        server.directory = tmp_path
        threading.Thread(target=partial(server.serve_forever, 0.01), daemon=True).start()
        yield lambda name: "/vsicurl/" + request.param.format(host=f"127.0.0.1:{server.server_port}", name=name)
        server.shutdown()


def find_files_with_credential(paths):
    """Return the names of the files that hold a credential outside embedded images, which can hold any text."""
    names = []
    for path in paths:
        content = b"".join(token for token in path.read_bytes().split(b'"') if not token.startswith(b"data:image"))
        if any(credential in content for credential in (b"Zq1", b"Zq2", b"Zq3")):
            names.append(path.name)
    return names


def test_tasks_remote_samples_leak_no_credential(get_url, tmp_path, capfd):
    samples = get_url("stations.gpkg")
    inputs = {"predictors": [get_url("predictors.tif")] * 2, "samples": samples, "class_field": "class"}
    output_directory = tmp_path / "out"
    run, predict_log = run_task_with_log("predict", **inputs, method="cart", report=True, out=output_directory)
    _, validate_log = run_task_with_log("validate", **inputs, methods=["cart"], fold_count=2, out=output_directory)
    _, table_log = run_task_with_log(
        "classify-table", known=samples, unknown=samples, class_field="class", fields=["k"], out=output_directory
    )

    assert run.record["inputs"]["predictors"][0]["name"] == "predictors_1"
    assert "127.0.0.1" in run.record["settings"]["samples"]["path"]
    assert "Zq" not in "".join([predict_log.text, validate_log.text, table_log.text, *capfd.readouterr()])
    assert find_files_with_credential(output_directory.iterdir()) == []


def test_tasks_remote_evidence_and_vector_predictors_leak_no_credential(get_url, tmp_path, capfd):
    survey = SyntheticSurvey(tmp_path)
    output_directory = tmp_path / "out"
    polygons = [survey.make_box_wkt(0, 0, 48, 30), survey.make_box_wkt(0, 30, 48, 60)]
    line = f"LINESTRING ({survey.format_wkt_coordinates((1, 30), (18, 30))})"
    write_vector(tmp_path / "old.gpkg", polygons, {"class": ["Granite", "砂岩"]})
    write_vector(tmp_path / "lines.gpkg", [line], {"left_class": ["Granite"], "right_class": ["砂岩"]})
    write_vector(tmp_path / "dips.gpkg", survey.xy[:5], {"dip": [30] * 5, "dip_direction": [90] * 5})
    predictor_options = {
        "predictors": survey.raster,
        "polygon_layers": [get_url("old.gpkg")],
        "polygon_fields": ["class"],
        "distance_to": [get_url("lines.gpkg")],
    }
    evidence_options = {
        "samples": get_url("stations.gpkg"),
        "class_field": "class",
        "old_map": get_url("old.gpkg"),
        "exclusions": [get_url("old.gpkg")],
        "contacts": [get_url("lines.gpkg")],
        "faults": [get_url("lines.gpkg")],
        "bedding": [get_url("dips.gpkg")],
    }

    run, predict_log = run_task_with_log(
        "predict", **predictor_options, **evidence_options, trees=8, report=True, out=output_directory / "run"
    )
    _, polygons_log = run_task_with_log("polygons", run=run, out=output_directory / "map.gpkg")
    _, apply_log = run_task_with_log("apply", run=run, **predictor_options, report=True, out=output_directory / "other")

    assert "Zq" not in "".join([predict_log.text, polygons_log.text, apply_log.text, *capfd.readouterr()])
    text_paths = [path for path in output_directory.rglob("*") if path.suffix not in ("", ".tif", ".npz")]
    assert find_files_with_credential(text_paths) == []
    assert not any("Zq" in str(array) for array in np.load(output_directory / "run/training.npz").values())


@pytest.mark.parametrize(
    ("option", "file_name"),
    [("predictors", "truncated.tif"), ("predictors", "text.tif"), ("samples", "absent.gpkg"), ("mask", "text.tif")],
)
def test_check_unreadable_source_traceback_leaks_no_credential(get_url, option, file_name, capfd):
    inputs = {"predictors": get_url("predictors.tif"), "samples": get_url("stations.gpkg"), option: get_url(file_name)}
    with pytest.raises(api.UserError, match=file_name.partition(".")[0]) as exception_info:
        api.check(**inputs, class_field="class", feedback=RecordingFeedback())
    assert "Zq" not in "".join([*traceback.format_exception(exception_info.value), *capfd.readouterr()])


def test_command_unrecognised_argument_is_redacted(capsys):
    with pytest.raises(SystemExit):
        main(["polygons", "--run", "a", "--out", "b", "password=Zq"])
    assert "password=***" in capsys.readouterr().err
