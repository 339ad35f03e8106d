package io.sketchbook.cli.kind;

import io.sketchbook.Bounds;
import io.sketchbook.KeyForm;
import io.sketchbook.cli.console.Display;
import io.sketchbook.cli.report.Report;
import java.util.Locale;
import java.util.Set;

/** The fields that the reports of several families have. */
public final class ReportFields {
  private ReportFields() {}

  static void putStandardError(Report report, double error) {
    report.put("standardError", error, Display.value(100 * error) + "%");
  }

  static void putEstimate(Report report, Bounds bounds) {
    report
        .put("estimatedKeys", bounds.estimate())
        .put("lowerBound", bounds.lower())
        .put("upperBound", bounds.upper());
  }

  public static void putForms(Report report, String key, Set<KeyForm> forms) {
    report.put(key, forms.stream().map(ReportFields::label).toList());
  }

  private static String label(KeyForm form) {
    return form == KeyForm.BYTES ? "text" : form.name().toLowerCase(Locale.ROOT);
  }
}
