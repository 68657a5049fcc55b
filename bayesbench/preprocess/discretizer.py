"""The discretizers, as a scikit-learn transformer."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn import get_config
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from bayesbench.data.table import MISSING, Schema, Table
from bayesbench.errors import BayesbenchError
from bayesbench.learners.specs import NOMINAL
from bayesbench.migrations import Versioned
from bayesbench.preprocess.binning import apply_cuts, cuts_by_column, fit_cuts
from bayesbench.preprocess.columns import Codes
from bayesbench.preprocess.cuts import METHODS
from bayesbench.preprocess.encoding import Encoder
from bayesbench.preprocess.targets import as_copies, check_weights, encode_classes

_RULES = {"method": NOMINAL["discretize"], "bins": NOMINAL["bins"], "nominal": NOMINAL["nominal"]}


class Discretizer(Versioned, OneToOneFeatureMixin, TransformerMixin, BaseEstimator):
    """Replace each numeric column by the number of its bin, with the cuts that Weka makes.

    A value equal to a cut falls in the lower bin, the outer bins are unbounded, and a missing
    value stays missing. It tells nominal columns from numeric ones as a learner does.

    Parameters
    ----------
    method : {"mdl", "equal_width", "equal_frequency"}, default="mdl"
        How to cut. MDL needs the classes, and chooses the number of bins itself.
    bins : int, default=10
        The most bins that the other two methods make.
    nominal : bool, "all", or a list of names, positions or flags, default=None
        Columns to leave uncut, besides those of strings, bools and categoricals. By default they
        are those of a few whole numbers; with `[]`, every column of numbers is cut.

    Attributes
    ----------
    cut_points_ : list of ndarray
        One ascending array per column, empty where nothing is cut.
    n_features_in_ : int
        The number of columns.
    feature_names_in_ : ndarray of shape (n_features_in_,)
        Their names, if `X` had names that are all strings.

    References
    ----------
    Fayyad and Irani (1993). Multi-interval discretization of continuous-valued attributes for
    classification learning. IJCAI, 1022-1027.

    Examples
    --------
    >>> model = Discretizer("equal_width", bins=3).fit([[0], [1.5], [9]])
    >>> model.cut_points_
    [array([3., 6.])]
    >>> model.transform([[3], [4], [100], [None]]).ravel().tolist()
    [0.0, 1.0, 2.0, nan]
    """

    def __init__(self, method: str = "mdl", *, bins: int = 10, nominal: Any = None) -> None:
        self.method = method
        self.bins = bins
        self.nominal = nominal

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Find the cuts.

        Parameters
        ----------
        X : DataFrame or array-like of shape (n_rows, n_features)
            The columns.
        y : array-like of shape (n_rows,), default=None
            The classes, which only MDL reads.
        sample_weight : array-like of shape (n_rows,), default=None
            How many times each row counts. Weights that sum to one are shares of the rows.
        """
        for param, rule in _RULES.items():
            if not rule.accepts(value := getattr(self, param)):
                raise BayesbenchError(
                    f"Discretizer's {param} must be {rule.wording}, not {value!r}."
                )
        encoder, table = Encoder.fit(X, self.nominal)
        codes, n_classes = None, 0
        if METHODS[self.method].reads_classes:
            classes, codes = encode_classes(y, len(table))
            n_classes = len(classes)
        weights = as_copies(check_weights(sample_weight, len(table)), is_all=True)
        if not weights.any():
            raise BayesbenchError("Every sample_weight is zero, so there is nothing to learn from.")
        cuts = fit_cuts(table, codes, n_classes, self.method, self.bins, weights)
        self._encoder = encoder
        self.cut_points_ = cuts_by_column(table.schema, cuts)
        encoder.describe(self)
        return self

    def transform(self, X: Any) -> np.ndarray | pd.DataFrame:
        """Bin the columns, in a form that the learners take as nominal.

        Returns
        -------
        DataFrame or ndarray of shape (n_rows, n_features)
            For a DataFrame, categoricals: of bin numbers, or of a nominal column's own labels.
            A column of ids stays text. For an array, codes as floats, with NaN where a value is
            missing or is an id.
        """
        check_is_fitted(self)
        table = self._encoder.encode(X, type(self).__name__)
        schema = table.schema
        binned = apply_cuts(table, [self.cut_points_[i] for i in schema.numeric])
        # Left to scikit-learn, pandas output would not declare its columns nominal.
        output = getattr(self, "_sklearn_output_config", {}).get("transform")
        is_frame = isinstance(X, pd.DataFrame)
        if not is_frame and (output or get_config()["transform_output"]) != "pandas":
            return np.where(binned.codes == MISSING, np.nan, binned.codes).view(Codes)
        labels = tuple(
            range(len(cuts) + 1) if labels is None else labels
            for labels, cuts in zip(schema.labels, self.cut_points_, strict=True)
        )
        frame = Table(Schema(schema.names, labels), binned.codes, binned.numbers).to_frame()
        if not is_frame:
            return frame
        given = X.rename(columns=str)
        for i in self._encoder.ids:
            name = schema.names[i]
            frame[name] = (given[name] if name in given else given.iloc[:, i]).array
        return frame.set_axis(X.index)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        tags.input_tags.sparse = True
        tags.target_tags.required = self.method in METHODS and METHODS[self.method].reads_classes
        tags.transformer_tags.preserves_dtype = []
        return tags
