package dev.cordon.cron;

/** A set of numbers from 0 to 59. */
record Values(long bits) {
    static final Values NONE = new Values(0);

    static Values range(int first, int last, int step) {
        long bits = 0;
        for (int value = first; value <= last; value += step) {
            bits |= 1L << value;
        }
        return new Values(bits);
    }

    Values plus(Values other) {
        return new Values(bits | other.bits);
    }

    boolean has(int value) {
        return (bits & (1L << value)) != 0;
    }

    /** The least member that is at least {@code value}, or 64 if there is none. */
    int ceiling(int value) {
        return Long.numberOfTrailingZeros(bits & (-1L << value));
    }
}
