package dev.cordon.examples.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Something that a site serves. */
record Resource(boolean html, long size, Body body) {
    interface Body {
        void writeTo(OutputStream out) throws IOException;
    }

    static Resource page(String title, List<String> hrefs) {
        String links =
                hrefs.stream().map("<li><a href=\"%1$s\">%1$s</a>"::formatted).collect(joining("\n"));
        byte[] html = ("<!doctype html><title>" + title + "</title><ul>" + links + "</ul>").getBytes(UTF_8);
        return new Resource(true, html.length, out -> out.write(html));
    }

    /** Nothing is wrong with it but its size: one long table, which takes many times that size as a document tree. */
    static Resource hugePage(int size) {
        String head = "<!doctype html><title>Everything on one page</title><table>\n";
        byte[] row = "<tr><td>Part</td><td><b>12</b> in stock</td><td>9.50</td></tr>\n".getBytes(UTF_8);
        int rows = (size - head.length()) / row.length;
        return new Resource(true, size, out -> {
            out.write((head + " ".repeat(size - head.length() - rows * row.length)).getBytes(UTF_8));
            for (int i = 0; i < rows; i++) {
                out.write(row);
            }
        });
    }
}
