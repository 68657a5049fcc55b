"""Whether a lower or a higher value of a metric is better, where its name settles that.

Names are matched whole, since their words mislead: a higher `d2_log_loss_score` is better.
"""

import re

from bayesbench.metrics.table import METRICS

# scikit-learn's scorers and functions. A scorer of a loss is `neg_` and the function's name.
_SCIKIT_LEARN_LOWER = """
    brier_score davies_bouldin_score mean_gamma_deviance mean_poisson_deviance
    mean_tweedie_deviance negative_likelihood_ratio fit_time score_time
"""
_SCIKIT_LEARN_HIGHER = """
    accuracy_score adjusted_mutual_info_score adjusted_rand_score average_precision_score
    balanced_accuracy_score calinski_harabasz_score cohen_kappa_score completeness_score
    d2_absolute_error_score d2_brier_score d2_log_loss_score d2_pinball_score d2_tweedie_score
    dcg_score explained_variance_score f1_score fbeta_score fowlkes_mallows_score homogeneity_score
    jaccard_score label_ranking_average_precision_score matthews_corrcoef mutual_info_score
    ndcg_score normalized_mutual_info_score positive_likelihood_ratio precision_score r2_score
    rand_score recall_score roc_auc_score roc_auc_ovo roc_auc_ovr silhouette_score
    top_k_accuracy_score v_measure_score
"""
# mlr3 gives `regr.bias` and `regr.pbias` no direction, since they are best at zero.
_MLR3_LOWER = """
    classif.bbrier classif.ce classif.costs classif.fdr classif.fn classif.fnr classif.fomr
    classif.fp classif.fpr classif.mbrier classif.zero_one regr.ae regr.ape regr.linex regr.mae
    regr.mape regr.maxae regr.maxse regr.medae regr.medse regr.mse regr.msle regr.pinball regr.rae
    regr.rmse regr.rmsle regr.rrse regr.rse regr.sae regr.se regr.sle regr.smape regr.sse
    aic bic selected_features time_both time_predict time_train
"""
_MLR3_HIGHER = """
    classif.acc classif.auc classif.bacc classif.dor classif.fbeta classif.gmean classif.gpr
    classif.mauc_au1p classif.mauc_au1u classif.mauc_aunp classif.mauc_aunu classif.mauc_mu
    classif.mcc classif.npv classif.one_zero classif.ppv classif.prauc classif.precision
    classif.recall classif.sensitivity classif.specificity classif.tn classif.tnr classif.tp
    classif.tpr regr.ktau regr.rqr regr.rsq regr.srho sim.jaccard sim.phi
"""
# Without its task, `fn` may be any function and `se` a sensitivity.
_NEED_THEIR_TASK = ("classif.fn", "regr.se", "sim.phi")
# The results of Weka's Experimenter, except those that describe the data and not the learner.
_WEKA_LOWER = """
    Number_incorrect Number_unclassified Percent_incorrect Percent_unclassified SF_scheme_entropy
    SF_mean_scheme_entropy False_positive_rate False_negative_rate Num_false_positives
    Num_false_negatives Elapsed_Time_training Elapsed_Time_testing UserCPU_Time_training
    UserCPU_Time_testing UserCPU_Time_millis_training UserCPU_Time_millis_testing
    Serialized_Model_Size Size_of_Predicted_Regions
"""
_WEKA_HIGHER = """
    Number_correct Percent_correct Kappa_statistic SF_entropy_gain SF_mean_entropy_gain
    KB_information KB_mean_information KB_relative_information True_positive_rate
    True_negative_rate Num_true_positives Num_true_negatives IR_precision IR_recall F_measure
    Matthews_correlation Area_under_ROC Area_under_PRC Coverage_of_Test_Cases_By_Regions
    Correlation_coefficient
"""
# How papers and other programs spell some of the same measures.
_USUAL_LOWER = """
    err error_rate misclassification_rate mmce nll neg_log_likelihood negative_log_likelihood
    time runtime cpu_time predict_time seconds duration
"""
_USUAL_HIGHER = "auroc auprc balacc f_score log_likelihood"

_AVERAGE = "macro|micro|weighted|unweighted|samples"
_PREFIX = f"test|testing|train|training|val|valid|validation|cv|mean|avg|average|pooled|{_AVERAGE}"
_SUFFIX = f"mean|avg|test|train|val|percent|pct|ms|s|sec|seconds|{_AVERAGE}"
_ENDINGS = ("loss", "error", "cost")
# With one of these, as in `1 - error`, the ending says the opposite of what is meant.
_TURNED = r"^(1 |negative)|\bneg(?!ative)|\b(minus|inv|inverse)\b"


def words(name: str) -> list[str]:
    """Return the words of a name in lower case, whether marks or capitals part them."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def _spellings(*lists: str) -> set[str]:
    """Return each name as it is, and without scikit-learn's `_score` or mlr3's task."""
    names = " ".join(lists).split()
    short = [re.sub(r"^\w+\.|(?<=\w\w)_score$", "", n) for n in names if n not in _NEED_THEIR_TASK]
    return {"".join(words(name)) for name in names + short}


_LOWER = _spellings(_SCIKIT_LEARN_LOWER, _MLR3_LOWER, _WEKA_LOWER, _USUAL_LOWER)
_HIGHER = _spellings(_SCIKIT_LEARN_HIGHER, _MLR3_HIGHER, _WEKA_HIGHER, _USUAL_HIGHER)
_IS_LOWER = dict.fromkeys(_LOWER, True) | dict.fromkeys(_HIGHER, False)
_IS_LOWER |= {"".join(words(name)): metric.lower_is_better for name, metric in METRICS.items()}


def lower_is_better(metric: str) -> bool | None:
    """Return whether a lower value is better, or None if the name does not settle it.

    >>> [lower_is_better(name) for name in ("hinge_loss", "mean_test_neg_log_loss", "merit")]
    [True, False, None]
    """
    return _of_words(words(metric))


def _of_words(name: list[str]) -> bool | None:
    if not name:
        return None
    if (known := _IS_LOWER.get("".join(name))) is not None:
        return known
    if name[0] == "neg":  # only of a loss: `neg_recall` may be that of the negative class
        return False if _of_words(name[1:]) else None
    if re.fullmatch(_PREFIX, name[0]):
        return _of_words(name[1:])
    if re.fullmatch(_SUFFIX, name[-1]):
        return _of_words(name[:-1])
    return True if name[-1].endswith(_ENDINGS) and not re.search(_TURNED, " ".join(name)) else None
