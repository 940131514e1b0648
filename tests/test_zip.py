"""The QGIS plugin repository's requirements for the zip file, except the URLs that only a publisher can supply."""

import configparser
import re
import stat
import zipfile
from pathlib import PurePosixPath

import pytest
from profiles import build_plugin_zip

from exactforest.engine import VERSION

ALLOWED_SUFFIXES = {".py", ".md", ".txt", ".html", ".svg", ".png", ".gif", ".ts", ".qm", ".model3"}
MAX_COMPRESSED_BYTES = 24e6
EXECUTE_PERMISSIONS = stat.S_IXUSR | stat.S_IXGRP | stat.S_IXOTH


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    with zipfile.ZipFile(build_plugin_zip(tmp_path_factory.mktemp("zip"))) as zip_file:
        yield zip_file


@pytest.fixture(scope="module")
def metadata(archive):
    parser = configparser.ConfigParser()
    parser.read_string(archive.read("exactforest/metadata.txt").decode())
    return parser["general"]


@pytest.fixture(scope="module")
def file_members(archive):
    return {PurePosixPath(member.filename): member for member in archive.infolist() if not member.is_dir()}


def get_unix_mode(member):
    return member.external_attr >> 16


@pytest.mark.parametrize("key", ["name", "description", "about", "author", "tags"])
def test_metadata_has_required_key(metadata, key):
    assert metadata.get(key)


def test_metadata_version_matches_engine(metadata):
    assert metadata["version"] == VERSION


@pytest.mark.parametrize("key", ["qgisMinimumVersion", "qgisMaximumVersion"])
def test_metadata_qgis_version_is_major_minor(metadata, key):
    assert re.fullmatch(r"\d+\.\d+", metadata[key])


def test_metadata_category_is_valid(metadata):
    assert metadata["category"] in ("Raster", "Vector", "Database", "Mesh", "Web")


def test_zip_contains_icon(archive, metadata):
    assert archive.read(f"exactforest/{metadata['icon']}")


def test_zip_defines_class_factory(archive):
    assert b"classFactory" in archive.read("exactforest/__init__.py")


def test_zip_contains_gpl_licence(archive):
    assert b"GNU GENERAL PUBLIC LICENSE" in archive.read("exactforest/LICENSE")


def test_zip_size_is_below_limit(archive):
    assert sum(member.compress_size for member in archive.infolist()) < MAX_COMPRESSED_BYTES


def test_zip_has_single_root_directory(file_members):
    assert {path.parts[0] for path in file_members} == {"exactforest"}


def test_zip_has_no_hidden_files(file_members):
    assert [path for path in file_members if any(part.startswith(".") for part in path.parts)] == []


def test_zip_has_no_tests(file_members):
    assert [path for path in file_members if "tests" in path.parts] == []


def test_zip_has_only_allowed_file_types(file_members):
    assert [path.name for path in file_members if path.suffix not in ALLOWED_SUFFIXES] == ["LICENSE"]


def test_zip_has_no_executable_files(file_members):
    assert [path for path, member in file_members.items() if get_unix_mode(member) & EXECUTE_PERMISSIONS] == []
