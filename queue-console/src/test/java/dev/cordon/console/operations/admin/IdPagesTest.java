package dev.cordon.console.operations.admin;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class IdPagesTest {
    @Test
    void idsComeBackInTheirPagesWhateverTheGaps() {
        IdPages pages = new IdPages();
        pages.add(List.of(1L, 128L, 256L, 1L << 40, Long.MAX_VALUE));
        pages.add(List.of());
        pages.add(LongStream.range(5_000_000, 5_001_000).boxed().toList());

        assertThat(pages.remove()).containsExactly(1, 128, 256, 1L << 40, Long.MAX_VALUE);
        assertThat(pages.bytes()).isLessThan(1010);
        assertThat(pages.remove())
                .isEqualTo(LongStream.range(5_000_000, 5_001_000).toArray());
        assertThat(pages.size()).isZero();
    }
}
