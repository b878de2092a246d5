from trials import Trial


def svg(trials: list[Trial]) -> str:
    return ""
