package dev.cordon.it.payloads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.ObjectIdGenerators;
import dev.cordon.PayloadTooLargeException;
import dev.cordon.TaskKind;
import dev.cordon.testkit.TestQueue;
import java.io.IOException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Payloads that are deep or large, or that refer to themselves. */
class ObjectGraphsTest {
    @JsonIdentityInfo(generator = ObjectIdGenerators.PropertyGenerator.class, property = "id")
    static final class Person {
        public int id;
        public Set<Person> friends = new HashSet<>();
    }

    @ParameterizedTest
    @EnumSource
    void objectsWithIdsMayReferToEachOtherThroughSets(Codec codec) throws IOException {
        List<Person> people = List.of(new Person(), new Person(), new Person());
        for (Person person : people) {
            person.id = people.indexOf(person);
            person.friends.addAll(people);
        }

        Person received = codec.send(people.get(0), Person.class);

        assertThat(received.friends)
                .contains(received)
                .extracting(each -> each.id)
                .containsOnly(0, 1, 2);
    }

    static final class Author {
        @JsonIgnoreProperties("author")
        public Set<Book> books = new HashSet<>();
    }

    static final class Book {
        public Author author;
        public String title;
    }

    @ParameterizedTest
    @EnumSource
    void aFieldMayLeaveOutTheReferenceBackToItsOwner(Codec codec) throws IOException {
        Author author = new Author();
        for (String title : List.of("b", "a")) {
            Book book = new Book();
            book.title = title;
            book.author = author;
            author.books.add(book);
        }

        assertThat(codec.encode(author)).isEqualTo("{\"books\":[{\"title\":\"a\"},{\"title\":\"b\"}]}");
    }

    static final class Folder {
        Folder parent;
        public Set<Folder> children = new HashSet<>();
    }

    @ParameterizedTest
    @EnumSource
    void aCycleIsRefusedWithItsFieldsAndTheFix(Codec codec) {
        Folder root = new Folder();
        root.children.addAll(List.of(new Folder(), new Folder()));
        root.children.forEach(child -> child.parent = root);

        assertThatThrownBy(() -> codec.encode(root))
                .hasMessageContainingAll("Folder.", "children[]", "parent", "@JsonIgnore")
                .satisfies(thrown -> assertThat(thrown.getMessage()).hasSizeLessThan(500));
    }

    record Lookup(Map<String, Failing> entries) {}

    record Failing(String text) {
        @Override
        public String text() {
            throw new IllegalStateException(text);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aValueThatCannotBeWrittenIsNotQuoted(Codec codec) {
        assertThatThrownBy(() -> codec.encode(new Lookup(Map.of("secret", new Failing("secret")))))
                .hasMessageContainingAll("Lookup.entries[].text", "@JsonIgnore")
                .hasMessageNotContaining("secret");
    }

    static final class Job {
        Runnable callback = System.out::flush;
    }

    @ParameterizedTest
    @EnumSource
    void aFieldThatCannotBeReadBackIsRefusedWithItsNameAndTheFix(Codec codec) {
        assertThatThrownBy(() -> codec.encode(new Job())).hasMessageContainingAll("Job.callback", "@JsonIgnore");
    }

    record Node(String text, Set<Node> children) {
        static final AtomicInteger reads = new AtomicInteger();

        @Override
        public String text() {
            reads.incrementAndGet();
            return text;
        }
    }

    @ParameterizedTest
    @EnumSource
    void nestedSetsAreNotWrittenAgainForEachLevel(Codec codec) throws IOException {
        Node tree = new Node("a", Set.of());
        for (int level = 0; level < 14; level++) {
            tree = new Node("a", Set.of(tree, new Node("b", Set.of())));
        }
        Node.reads.set(0);

        codec.encode(tree);

        assertThat(Node.reads).hasValueLessThan(200);
    }

    @ParameterizedTest
    @EnumSource(names = {"DEFAULT", "SPRING"})
    void anOversizeSetIsRefusedBeforeAllOfItIsWritten(Codec codec) {
        String megabyte = "x".repeat(1 << 20);
        Set<Node> nodes = IntStream.range(0, 100)
                .mapToObj(index -> new Node(megabyte, Set.of(new Node("n" + index, Set.of()))))
                .collect(Collectors.toSet());
        TestQueue queue = TestQueue.inMemory(Instant.EPOCH, codec.get());
        Node.reads.set(0);

        assertThatThrownBy(() -> queue.enqueue(TaskKind.of("tree", Node.class).task(new Node("a", nodes))))
                .isInstanceOf(PayloadTooLargeException.class);
        assertThat(Node.reads).hasValueLessThan(100);
    }

    record Part(Optional<Map<String, Set<Integer>>> sizes) {}

    @ParameterizedTest
    @EnumSource
    void elementsThatDifferOnlyInsideTheirOwnSetsAreSorted(Codec codec) throws IOException {
        Set<Part> parts = IntStream.rangeClosed(1, 6)
                .mapToObj(size -> new Part(Optional.of(Map.of("a", Set.of(0, size), "b", Set.of()))))
                .collect(Collectors.toUnmodifiableSet());

        assertThat(codec.encode(parts, Object.class))
                .containsSubsequence("[0,1]", "[0,2]", "[0,3]", "[0,4]", "[0,5]", "[0,6]");
    }
}
