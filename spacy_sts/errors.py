"""The exceptions and the warning that the package raises."""


class StsError(Exception):
    """The base of every error that spacy_sts raises on purpose."""


class InputError(StsError, ValueError):
    """A text, table, label or option cannot be used as it is."""


class InputTypeError(InputError, TypeError):
    """A value has the wrong type, such as a number where a text belongs."""


class PipelineError(StsError, ValueError):
    """A pipeline or Doc lacks the annotation, or the language, that the model needs."""


class ModelError(StsError, ValueError):
    """No model can be chosen, or a model or its encoder cannot be had."""


class StorageError(StsError, ValueError):
    """A saved model or index is damaged or too new, or a destination is not ours to replace."""


class StsWarning(UserWarning):
    """The result stands, but something that usually informs it is missing."""


def missing_extra(purpose: str, extra: str) -> ModelError:
    return ModelError(
        f"{purpose} needs the '{extra}' extra. In the folder that you installed spacy_sts from, "
        f'run: pip install ".[{extra}]"'
    )
