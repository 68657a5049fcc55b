"""Names as users might type them, by the list that they are looked up in. Model-written."""

from bayesbench.config.datasets import DatasetEntry
from bayesbench.config.learners import LearnerEntry
from bayesbench.config.preprocess import Preprocess
from bayesbench.config.study import Study
from bayesbench.data.catalog import catalog
from bayesbench.learners.registry import SPECS
from bayesbench.metrics.table import METRICS
from bayesbench.protocols.table import PROTOCOLS

# Each has its choices, slips as typed>meant, and names that mean none of the choices.
CASES = {
    "learners": (
        SPECS,
        """nb>NB aode>AODE AOED>AODE KBD>KDB knn>kNN c45>C4.5 random_forest>RandomForest
        RandomForrest>RandomForest RandomForestClassifier>RandomForest xgboost>XGBoost
        XGBost>XGBoost LigthGBM>LightGBM Baging>Bagging Bosting>Boosting ECIDIM>E-CIDIM
        gaussian_nb>GaussianNB Logisitc>Logistic Adaboost>AdaBoost ExtraTree>ExtraTrees
        AODE-SR>AODEsr WANBAI>WANBIA one-r>OneR TNA>TAN""",
        """CatBoost LogitBoost QDA CNN LSTM ID3 C5.0 RIPPER JRip PART Stacking Voting Perceptron
        Ridge Lasso BayesNet TabPFN TabNet RotationForest IsolationForest BernoulliNB KMeans GBM
        DecisionStump A4DE RF500 NBTree""",
    ),
    "a study's learners": (
        ["NB", "AODE", "Boosting", "Bagging", "KDB(k=1)", "Mine"],
        "boosting>Boosting mine>Mine Mien>Mine KDB(k:1)>KDB(k=1) BN>NB",
        "XGBoost AdaBoost Voting HNB A2DE KDB(k=2) Stacking",
    ),
    "metrics": (
        METRICS,
        """acuracy>accuracy accuarcy>accuracy Accuracy>accuracy RMSE>rmse rsme>rmse logloss>log_loss
        zero-one-loss>zero_one_loss zero_one>zero_one_loss f1_macro>macro_f1 f1_score>f1
        gmean>g_mean percision>precision recal>recall kapa>kappa varience>variance AUC>auc
        balanced_acc>balanced_accuracy accuracy_score>accuracy brier_score>brier
        training_time>train_time""",
        """specificity mae mape r2 f2 micro_f1 jaccard hinge_loss hamming_loss lift gini fpr npv
        coverage memory entropy top_5_accuracy weighted_f1 model_size""",
    ),
    "a study's metrics": (
        ["zero_one_loss", "rmse", "cll", "train_time", "test_time"],
        "CLL>cll traintime>train_time zero_one_los>zero_one_loss",
        "recall log_loss ece tune_time mcc",
    ),
    "datasets": (
        catalog(),
        """Iris>iris irs>iris tictactoe>tic-tac-toe breast_cancer>breast-cancer hepatits>hepatitis
        ionoshpere>ionosphere mushrooms>mushroom soyabean>soybean lymphography>lymph
        krvskp>kr-vs-kp monks1>monks-1 diabetis>diabetes vehical>vehicle credit_g>credit-g
        connect4>connect-4 pen-digits>pendigits segmentation>segment""",
        """mnist cifar10 fashion-mnist imdb higgs boston california-housing penguins electricity
        airlines madelon isolet reuters monks-4 weather usps churn""",
    ),
    "a study's keys": (
        Study.model_fields,
        """dataset>datasets learner>learners metric>metrics protocl>protocol Seed>seed sead>seed
        preprocessing>preprocess reports>report desc>description tune-budget>tune_budget
        varients>variants output>out extend>extends""",
        "jobs timeout author version plots verbose models target features",
    ),
    "a dataset's keys": (
        DatasetEntry.model_fields,
        """seperator>separator sep>separator taget>target label>labels group>groups
        missing-values>missing_values orderby>order_by n_rows>rows headers>header""",
        "label_noise test_size url weights format scale shuffle delimiter class_weight split",
    ),
    "a learner's keys": (
        LearnerEntry.model_fields,
        "param>params parameters>params gird>grid tuneon>tune_on lerner>learner",
        "seed type timeout label metric kind",
    ),
    "steps": (
        Preprocess.model_fields,
        """discretise>discretize discretization>discretize labelnoise>label_noise
        noise>label_noise resampling>resample encoding>encode scaling>scale""",
        "pca smote normalize impute shuffle seed",
    ),
    "protocols": (
        PROTOCOLS,
        """cross-validation>cross_validation crossvalidation>cross_validation hold_out>holdout
        LeaveOneOut>leave_one_out bias_varience>bias_variance learning_curves>learning_curve""",
        "bootstrap nested leave_p_out backward validation_curve prequential",
    ),
}
