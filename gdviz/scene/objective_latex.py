"""The objective in force, as a formula. It names its settings, so dragging one changes nothing."""

from gdviz.objectives.constraints import Ball, Box, Constraint
from gdviz.objectives.formula import parse_formula
from gdviz.scene.scene import Scene


def objective_latex(scene: Scene) -> str:
    problem, letter = scene.fit, scene.view.letter
    if not problem:
        assert scene.function
        formula, bound = parse_formula(scene.function.formula), scene.function.constraint
        variables = ", ".join(formula.latex_names)
        return f"{letter}({variables}) = {formula.latex}{_subject_to(bound, 'w')}"
    row = r"\phi(x_i)" if problem.degree > 1 or problem.standardize else "x_i"
    fit = problem.objective()
    score = fit.model.latex(row)
    loss = fit.loss.latex.replace("<z>", rf"y_i\, {score}").replace("<e>", f"{score} - y_i")
    where = rf",\;\; s_i = {score}" if fit.loss.multiclass else ""
    mean = r"\tfrac{1}{n}" if problem.reduction == "mean" else ""
    w = r"\tilde w" if problem.intercept and not problem.penalize_intercept else "w"
    l2 = rf" + \tfrac{{\lambda}}{{2}} \|{w}\|^2" if problem.l2 else ""
    l1 = rf" + \lambda_1 \|{w}\|_1" if problem.l1 else ""
    return rf"{letter}(w) = {mean}\sum_i {loss}{l2}{l1}{where}{_subject_to(problem.constraint, w)}"


def _subject_to(constraint: Constraint | None, w: str) -> str:
    if constraint is None:
        return ""
    if isinstance(constraint, Box):
        return rf",\;\; a \le {w}_j \le b"
    return rf",\;\; \|{w}\|{'' if isinstance(constraint, Ball) else '_1'} \le R"
