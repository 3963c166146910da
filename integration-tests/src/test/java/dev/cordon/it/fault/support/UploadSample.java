package dev.cordon.it.fault.support;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import java.util.zip.DeflaterOutputStream;

/**
 * A generated file for the sandbox drill.
 *
 * @param summary what the application should make of it
 */
@SuppressWarnings("ArrayRecordComponent")
public record UploadSample(String kind, byte[] bytes, String summary) {
    private static final String ROW = "<tr><td>Part</td><td><b>12</b> in stock</td><td>9.50</td></tr>\n";
    private static final byte[] PNG_SIGNATURE = {(byte) 0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
    private static final byte[] EIGHT_BIT_RGB = {8, 2, 0, 0, 0};

    /** One long table, as in the demo. */
    public static UploadSample page(int size) {
        String title = size + " bytes";
        String html = "<!doctype html><title>" + title + "</title><table>\n" + ROW.repeat(size / ROW.length() + 1);
        return new UploadSample("page", html.substring(0, size).getBytes(US_ASCII), title);
    }

    /** A black square. It is written row by row, since ImageIO would need all of its pixels in memory. */
    public static UploadSample image(int side) throws IOException {
        ByteArrayOutputStream pixels = new ByteArrayOutputStream();
        try (OutputStream rows = new DeflaterOutputStream(pixels)) {
            byte[] filterAndRow = new byte[1 + 3 * side];
            for (int row = 0; row < side; row++) {
                rows.write(filterAndRow);
            }
        }
        ByteArrayOutputStream png = new ByteArrayOutputStream();
        png.write(PNG_SIGNATURE);
        png.write(chunk(
                "IHDR",
                ByteBuffer.allocate(13)
                        .putInt(side)
                        .putInt(side)
                        .put(EIGHT_BIT_RGB)
                        .array()));
        png.write(chunk("IDAT", pixels.toByteArray()));
        png.write(chunk("IEND", new byte[0]));
        return new UploadSample("image", png.toByteArray(), side + "x" + side);
    }

    public static UploadSample text(String words) {
        return new UploadSample("text", words.getBytes(US_ASCII), words.substring(words.lastIndexOf(' ') + 1));
    }

    private static byte[] chunk(String type, byte[] data) {
        CRC32 checksum = new CRC32();
        checksum.update(type.getBytes(US_ASCII));
        checksum.update(data);
        return ByteBuffer.allocate(data.length + 12)
                .putInt(data.length)
                .put(type.getBytes(US_ASCII))
                .put(data)
                .putInt((int) checksum.getValue())
                .array();
    }
}
