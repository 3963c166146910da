package dev.cordon.json;

/** An output stream with a size cap. A value over the cap is refused anyway, so it is not read back, which saves memory. */
public interface CappedOutput {
    boolean isOverCap();

    /** How many bytes were written. */
    long size();

    /** What was written, unless that is over the cap. */
    byte[] toByteArray();
}
