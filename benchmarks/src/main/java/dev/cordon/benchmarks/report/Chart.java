package dev.cordon.benchmarks.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;

/** Draws a panel of bars for each measure. It has its own background, and so looks the same on any page. */
final class Chart {
    private static final int WIDTH = 680;
    private static final int MARGIN = 16;
    private static final int ROW = 22;
    private static final int BAR_START = 160;
    private static final int LONGEST_BAR = 440;

    private final StringBuilder body = new StringBuilder();
    private int y = 0;

    private Chart() {}

    static String svg(List<Figure> figures) {
        Chart chart = new Chart();
        figures.stream()
                .collect(groupingBy(Figure::measure, LinkedHashMap::new, toList()))
                .forEach(chart::panel);
        return String.format(Locale.ROOT, """
                <svg xmlns="http://www.w3.org/2000/svg" width="%1$s" height="%2$s" viewBox="0 0 %1$s %2$s" role="img"
                     font-family="sans-serif" font-size="13" fill="#1f2328">
                <title>Cordon beside other PostgreSQL queues</title>
                <rect width="%1$s" height="%2$s" rx="8" fill="#f6f8fa"/>
                %3$s</svg>
                """, WIDTH, chart.y + MARGIN, chart.body);
    }

    private void panel(String measure, List<Figure> figures) {
        y += ROW + 10;
        String better = measure.endsWith("/s") ? "more" : "less";
        text(MARGIN, "font-weight=\"bold\"", "%s (%s is better)".formatted(measure, better));
        double largest = Sample.of(figures, Figure::value).max();
        for (Figure figure : figures) {
            y += ROW;
            long length = Math.max(1, Math.round(LONGEST_BAR * figure.value() / largest));
            String colour = figure.subject().startsWith("Cordon") ? "#0969da" : "#8c959f";
            text(BAR_START - 8, "text-anchor=\"end\"", figure.subject());
            body.append("<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"16\" fill=\"%s\"/>\n"
                    .formatted(BAR_START, y - 13, length, colour));
            text(BAR_START + length + 6, "text-anchor=\"start\"", Figure.format(figure.value()));
        }
    }

    private void text(long x, String attribute, String content) {
        String escaped = content.replace("&", "&amp;").replace("<", "&lt;");
        body.append("<text x=\"%s\" y=\"%s\" %s>%s</text>\n".formatted(x, y, attribute, escaped));
    }
}
