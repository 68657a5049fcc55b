// Answers each line of its input with an accuracy. A line's fields are set apart by tabs: a file,
// a classifier, the folds, the repeats, a seed, "train" or "all", and the filters to fit on those.

import java.util.Arrays;
import java.util.Random;
import java.util.Scanner;
import weka.classifiers.Classifier;
import weka.classifiers.Evaluation;
import weka.classifiers.meta.FilteredClassifier;
import weka.core.Instances;
import weka.core.Utils;
import weka.core.converters.ConverterUtils.DataSource;
import weka.filters.Filter;

public class WekaTables {
    static Object make(String command) throws Exception {
        String[] parts = (command + " ").split(" ", 2);
        return Utils.forName(Object.class, "weka." + parts[0], Utils.splitOptions(parts[1]));
    }

    static Classifier behind(String[] filters, Classifier model) throws Exception {
        for (int step = filters.length - 1; step >= 0; step--) {
            FilteredClassifier outer = new FilteredClassifier();
            outer.setFilter((Filter) make(filters[step]));
            outer.setClassifier(model);
            model = outer;
        }
        return model;
    }

    static Instances through(String[] filters, Instances rows) throws Exception {
        for (String command : filters) {
            Filter filter = (Filter) make(command);
            filter.setInputFormat(rows);
            rows = Filter.useFilter(rows, filter);
        }
        return rows;
    }

    static double accuracy(String[] fields) throws Exception {
        Instances rows = DataSource.read(fields[0]);
        rows.setClassIndex(rows.numAttributes() - 1);
        Classifier model = (Classifier) make(fields[1]);
        String[] filters = Arrays.copyOfRange(fields, 6, fields.length);
        if (fields[5].equals("all")) rows = through(filters, rows);
        else model = behind(filters, model);
        Evaluation evaluation = new Evaluation(rows);
        Random random = new Random(Long.parseLong(fields[4]));
        for (int repeat = 0; repeat < Integer.parseInt(fields[3]); repeat++) {
            evaluation.crossValidateModel(model, rows, Integer.parseInt(fields[2]), random);
        }
        return evaluation.pctCorrect() / 100;
    }

    public static void main(String[] arguments) throws Exception {
        for (Scanner requests = new Scanner(System.in); requests.hasNextLine(); ) {
            System.out.println(accuracy(requests.nextLine().split("\t")));
        }
    }
}
