package dev.cordon.it.uploads;

import java.awt.image.BufferedImage;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.imageio.ImageIO;
import org.jsoup.Jsoup;

/** Ordinary uses of three libraries, with no guard against their input. */
final class Parsers {
    /** Backtracks exponentially on a long word that is followed by punctuation. */
    private static final Pattern WORDS = Pattern.compile("(\\w+ ?){1,100}");

    record Upload(String file) {}

    private Parsers() {}

    static String title(Upload page) throws IOException {
        return Jsoup.parse(new File(page.file())).title();
    }

    static String size(Upload image) throws IOException {
        BufferedImage pixels = ImageIO.read(new File(image.file()));
        return pixels.getWidth() + "x" + pixels.getHeight();
    }

    static String lastWord(Upload text) throws IOException {
        Matcher words = WORDS.matcher(Files.readString(Path.of(text.file())));
        return words.matches() ? words.group(1) : "";
    }
}
