"""One small loan rule base in both formats, and ways to convert a variation of it."""

import pytest

from scorewright import Model, ModelError
from scorewright.formats.importers.fcl import read_fcl
from scorewright.formats.importers.fis import read_fis
from scorewright.formats.importers.translation import translate

FIS = """\
[System]
Name='loan'
Type='mamdani'
NumInputs=2
NumOutputs=1
NumRules=3
AndMethod='min'
OrMethod='max'
ImpMethod='min'
AggMethod='max'
DefuzzMethod='centroid'

[Input1]
Name='income'
Range=[0 200]
NumMFs=2
MF1='low':'linzmf',[40 120]
MF2='high':'linsmf',[60 160]

[Input2]
Name='debt'
Range=[0 1]
NumMFs=1
MF1='heavy':'trapmf',[0.2 0.6 1 1]

[Output1]
Name='risk'
Range=[0 100]
NumMFs=2
MF1='small':'trimf',[0 20 50]
MF2='large':'trimf',[40 80 100]

[Rules]
1 1, 2 (1) : 2
2 -1, 1 (0.8) : 1
0 1, 2 (0.5) : 1
"""
FCL = """\
FUNCTION_BLOCK loan
VAR_INPUT income : REAL; debt : REAL; END_VAR
VAR_OUTPUT risk : REAL; END_VAR
FUZZIFY income
    RANGE := (0 .. 200);
    TERM low := (40, 1) (120, 0);
    TERM high := (60, 0) (160, 1);
END_FUZZIFY
FUZZIFY debt
    RANGE := (0 .. 1);
    TERM heavy := TRAPE 0.2 0.6 1 1;
END_FUZZIFY
DEFUZZIFY risk
    RANGE := (0 .. 100);
    TERM small := (0, 0) (20, 1) (50, 0);
    TERM large := TRIAN 40 80 100;
    METHOD : COG;
END_DEFUZZIFY
RULEBLOCK first
    AND : MIN;
    ACCU : MAX;
    RULE 1 : IF income IS low OR debt IS heavy THEN risk IS large;
    RULE 2 : IF income IS high AND debt IS NOT heavy THEN risk IS small WITH 0.8;
    RULE 3 : IF debt IS heavy THEN risk IS large WITH 0.5;
END_RULEBLOCK
END_FUNCTION_BLOCK
"""
RULES = {
    "rule-1": "IF income IS low OR debt IS heavy THEN risk IS large",
    "rule-2": "IF income IS high AND NOT debt IS heavy THEN risk IS small WITH 0.8",
    "rule-3": "IF debt IS heavy THEN risk IS large WITH 0.5",
}
READERS = {FIS: read_fis, FCL: read_fcl}


def converted(sample, changes=(), output=None):
    """The document and the notes, after replacing each key of `changes` with its value."""
    text = sample
    for old, new in dict(changes).items():
        assert old in text
        text = text.replace(old, new)
    document, notes = translate(READERS.get(sample, read_fis)(text), output, "fallback")
    return document, "\n".join(notes)


def model(sample, changes=()):
    return Model(converted(sample, changes)[0])


def refusal(sample, changes, output=None):
    with pytest.raises(ModelError) as error:
        converted(sample, changes, output)
    return str(error.value)
