package dev.cordon.console.operations.admin;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.stream.LongStream;

/** A queue of pages of rising task ids. It stores the gap between two ids, which usually takes one byte. */
final class IdPages {
    private final Queue<Page> pages = new ArrayDeque<>();
    private long size;
    private long bytes;

    @SuppressWarnings("ArrayRecordComponent") // Pages are never compared.
    private record Page(int size, byte[] gaps) {}

    void add(List<Long> ids) {
        if (ids.isEmpty()) {
            return;
        }
        ByteArrayOutputStream gaps = new ByteArrayOutputStream();
        long previous = 0;
        for (long id : ids) {
            long gap = id - previous;
            for (; gap > 0x7f; gap >>>= 7) {
                gaps.write((int) (gap & 0x7f) | 0x80);
            }
            gaps.write((int) gap);
            previous = id;
        }
        pages.add(new Page(ids.size(), gaps.toByteArray()));
        size += ids.size();
        bytes += gaps.size();
    }

    long[] first() {
        return decode(pages.element());
    }

    /** Removes and returns the first page. */
    long[] remove() {
        Page page = pages.remove();
        size -= page.size();
        bytes -= page.gaps().length;
        return decode(page);
    }

    LongStream stream() {
        return pages.stream().map(IdPages::decode).flatMapToLong(LongStream::of);
    }

    private static long[] decode(Page page) {
        ByteBuffer gaps = ByteBuffer.wrap(page.gaps());
        long[] ids = new long[page.size()];
        long id = 0;
        for (int index = 0; index < ids.length; index++) {
            byte part = -1;
            for (int shift = 0; part < 0; shift += 7) {
                part = gaps.get();
                id += (long) (part & 0x7f) << shift;
            }
            ids[index] = id;
        }

        return ids;
    }

    long size() {
        return size;
    }

    long bytes() {
        return bytes;
    }
}
