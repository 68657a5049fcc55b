// Answers each line of its input with a line of JSON. A line's fields are set apart by tabs:
// the training file, the test file, any filters, and last a classifier, a filter or an evaluator.

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Scanner;
import weka.attributeSelection.ASEvaluation;
import weka.attributeSelection.AttributeEvaluator;
import weka.attributeSelection.GreedyStepwise;
import weka.classifiers.Classifier;
import weka.classifiers.bayes.BayesNet;
import weka.core.AdditionalMeasureProducer;
import weka.core.Instances;
import weka.core.Utils;
import weka.core.converters.ConverterUtils.DataSource;
import weka.filters.Filter;

public class WekaOutputs {
    static Instances read(String file) throws Exception {
        Instances rows = DataSource.read(file);
        rows.setClassIndex(rows.numAttributes() - 1);
        return rows;
    }

    static Object make(String command) throws Exception {
        String[] parts = (command + " ").split(" ", 2);
        return Utils.forName(Object.class, "weka." + parts[0], Utils.splitOptions(parts[1]));
    }

    static String predictions(Classifier model, Instances train, Instances test) throws Exception {
        model.buildClassifier(train);
        List<String> proba = new ArrayList<>();
        for (int row = 0; row < test.numInstances(); row++) {
            proba.add(Arrays.toString(model.distributionForInstance(test.instance(row))));
        }
        return "{\"proba\": " + proba + structure(model, train) + "}";
    }

    static String structure(Classifier model, Instances train) {
        if (model instanceof BayesNet) {
            for (int node = 0; node < train.classIndex(); node++) {
                if (((BayesNet) model).getNrOfParents(node) == 1) {  // the class alone
                    return ", \"root\": " + node;
                }
            }
        }
        if (model.getClass().getSimpleName().matches("J48|NBTree")) {
            double leaves = ((AdditionalMeasureProducer) model).getMeasure("measureNumLeaves");
            return ", \"leaves\": " + leaves;
        }
        return "";
    }

    static String cuts(Filter filter, Instances train) throws Exception {
        filter.setInputFormat(train);
        Filter.useFilter(train, filter);
        List<String> cuts = new ArrayList<>();
        for (int column = 0; column < train.classIndex(); column++) {
            // The two discretizers have this method, but no interface in common.
            Object found = filter.getClass().getMethod("getCutPoints", int.class).invoke(filter, column);
            cuts.add(found == null ? "[]" : Arrays.toString((double[]) found));
        }
        return "{\"cuts\": " + cuts + "}";
    }

    static String scores(AttributeEvaluator evaluator, Instances train) throws Exception {
        ((ASEvaluation) evaluator).buildEvaluator(train);
        List<Double> scores = new ArrayList<>();
        for (int column = 0; column < train.classIndex(); column++) {
            scores.add(evaluator.evaluateAttribute(column));
        }
        return "{\"scores\": " + scores + "}";
    }

    static String greedyOrder(ASEvaluation evaluator, Instances train) throws Exception {
        evaluator.buildEvaluator(train);
        GreedyStepwise search = new GreedyStepwise();
        search.setGenerateRanking(true);
        search.search(evaluator, train);
        List<Integer> order = new ArrayList<>();
        for (double[] ranked : search.rankedAttributes()) {
            order.add((int) ranked[0]);
        }
        return "{\"order\": " + order + "}";
    }

    static String answer(String[] fields) throws Exception {
        Instances train = read(fields[0]), test = read(fields[1]);
        for (String command : Arrays.copyOfRange(fields, 2, fields.length - 1)) {
            Filter filter = (Filter) make(command);
            filter.setInputFormat(train);
            train = Filter.useFilter(train, filter);
            test = Filter.useFilter(test, filter);
        }
        Object last = make(fields[fields.length - 1]);
        if (last instanceof Classifier) return predictions((Classifier) last, train, test);
        if (last instanceof Filter) return cuts((Filter) last, train);
        if (last instanceof AttributeEvaluator) return scores((AttributeEvaluator) last, train);
        return greedyOrder((ASEvaluation) last, train);
    }

    public static void main(String[] arguments) throws Exception {
        for (Scanner requests = new Scanner(System.in); requests.hasNextLine(); ) {
            System.out.println(answer(requests.nextLine().split("\t")));
        }
    }
}
