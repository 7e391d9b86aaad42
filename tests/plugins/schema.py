"""The schema takes every pipeline that the project ships or shows, and finds typical slips."""

import json
import re
import sys
from pathlib import Path

import jsonschema
import yaml

schema = json.loads(Path(sys.argv[1]).read_text())
source = Path(sys.argv[2])
jsonschema.Draft7Validator.check_schema(schema)
validator = jsonschema.Draft7Validator(schema)

good = [path.read_text() for path in source.glob("pipelines/**/*.yaml")]
good.append((source / "examples/programs/pipeline.yaml").read_text())
for page in source.glob("docs/*.md"):
    blocks = re.findall(r"```yaml\n(.*?)```", page.read_text(), re.DOTALL)
    good += [block for block in blocks if re.search(r"^pipeline:", block, re.MULTILINE)]
good.append("pipeline: [dbn: {units: [{compare: [8, {tune: [16, 32]}]}, 64]}]")
assert len(good) > 15
for text in good:
    assert validator.is_valid(yaml.safe_load(text)), f"the schema refuses:\n{text}"

for text in [
    "pipeline: [svn]",
    "pipeline: [fisher: {mode: 64}]",
    "pipeline: [fisher: {modes: 0}]",
    "pipeline: [svm: {kernel: {compare: [linear, cubic]}}]",
    "pipeline: [sfs: {classifier: pca}]",
    "pipeline: [concat: [[intensity], [textur]]]",
    "{pipeline: [svm], evaluate: {folds: {compare: [2, 3]}}}",
    "{pipeline: [svm], data: {grop: patient}}",
    "data: {path: images}",
]:
    assert not validator.is_valid(yaml.safe_load(text)), f"the schema takes {text}"
