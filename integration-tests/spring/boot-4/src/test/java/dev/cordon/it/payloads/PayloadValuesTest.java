package dev.cordon.it.payloads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonBackReference;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonManagedReference;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.cordon.Batch;
import dev.cordon.JacksonCodec;
import dev.cordon.PayloadCodec;
import dev.cordon.Schedule;
import dev.cordon.Task;
import dev.cordon.TaskKind;
import dev.cordon.testkit.TestQueue;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Date;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.DoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A handler gets a value equal to the one that was enqueued, or the enqueue is refused with the fix. */
class PayloadValuesTest {
    record Order(List<String> items) {
        public List<String> getLines() {
            return items;
        }

        public List<String> getSortedLines() {
            return items.stream().sorted().toList();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aComputedGetterIsNotStored(Codec codec) throws IOException {
        Order order = new Order(List.of("b", "a"));

        assertThat(codec.encode(order)).isEqualTo("{\"items\":[\"b\",\"a\"]}");
        assertThat(codec.send(order, Order.class)).isEqualTo(order);
    }

    static class Animal {
        String name = "secret";
    }

    static class Dog extends Animal {
        int tricks;
    }

    record Visit(List<Animal> animals) {}

    @ParameterizedTest
    @EnumSource
    void aSubclassIsRefusedEvenAfterItsBaseClassWasAccepted(Codec codec) throws IOException {
        codec.encode(new Animal());
        codec.encode(new Visit(List.of(new Animal())));

        assertThatThrownBy(() -> codec.encode(new Dog(), Animal.class)).hasMessageContainingAll("Dog", "sealed");
        assertThatThrownBy(() -> codec.encode(new Visit(List.of(new Animal(), new Dog()))))
                .hasMessageContainingAll("Visit.animals[]", "Dog", "sealed")
                .hasMessageNotContaining("secret");
    }

    interface Plugin {}

    record Zip() implements Plugin {}

    record Install(Plugin plugin) {}

    @ParameterizedTest
    @EnumSource
    void anInterfaceThatIsNotSealedIsRefused(Codec codec) {
        assertThatThrownBy(() -> codec.encode(new Install(new Zip()))).hasMessageContainingAll("Plugin", "sealed");
    }

    sealed interface Payment {}

    record Card(String number) implements Payment {}

    record Cash() implements Payment {}

    record Checkout(Payment payment) {}

    @ParameterizedTest
    @EnumSource
    void aMemberOfASealedTypeIsStoredWithItsName(Codec codec) throws IOException {
        assertThat(codec.encode(new Checkout(new Cash()))).isEqualTo("{\"payment\":{\"@type\":\"Cash\"}}");
        assertThat(codec.send(new Card("1"), Payment.class)).isEqualTo(new Card("1"));
        assertThat(codec.decode("{\"number\":\"1\",\"@type\":\"Card\"}", Payment.class))
                .isEqualTo(new Card("1"));
        assertThat(codec.decode("{\"number\":\"1\"}", Card.class)).isEqualTo(new Card("1"));
        assertThatThrownBy(() -> codec.decode("{\"@type\":\"Cheque\"}", Payment.class))
                .hasMessageContainingAll("Card", "Cash", "@JsonTypeName");
    }

    record Meeting(ZonedDateTime zoned, OffsetDateTime offset) {}

    @ParameterizedTest
    @EnumSource
    void aTimeKeepsItsZone(Codec codec) throws IOException {
        ZonedDateTime time = ZonedDateTime.parse("2027-01-01T00:30+01:00[Europe/Rome]");
        Meeting meeting = new Meeting(time, time.toOffsetDateTime());

        assertThat(codec.send(meeting, Meeting.class)).isEqualTo(meeting);
    }

    static final class Account {
        private long balance;
        private String currency = "EUR";
        private List<String> tags;
        private Optional<String> note;

        public List<String> getTags() {
            return tags == null ? List.of() : tags;
        }
    }

    @ParameterizedTest
    @EnumSource
    void privateFieldsAndNullsArrive(Codec codec) throws IOException {
        Account account = new Account();
        account.balance = 5;
        account.currency = null;

        Account received = codec.send(account, Account.class);

        assertThat(received.balance).isEqualTo(5);
        assertThat(received.currency).isNull();
        assertThat(received.note).isNull();
        assertThat(received.getTags()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aValueThatIsDeclaredAsObjectKeepsItsInformation(Codec codec) throws IOException {
        BigDecimal digits = new BigDecimal("0.12345678901234567890123");
        List<Object> sent = List.of(
                digits,
                new BigDecimal("1.10"),
                0.1,
                5L,
                Long.MAX_VALUE,
                Instant.EPOCH,
                new Card("1"),
                Optional.of("a"),
                new byte[] {1},
                Set.of(2, 1),
                Map.of(1, 2));

        assertThat(codec.send(sent, Object.class))
                .isEqualTo(List.of(
                        digits,
                        new BigDecimal("1.10"),
                        0.1,
                        5,
                        Long.MAX_VALUE,
                        "1970-01-01T00:00:00Z",
                        Map.of("@type", "Card", "number", "1"),
                        "a",
                        "AQ==",
                        List.of(1, 2),
                        Map.of("1", 2)));
        assertThatThrownBy(() -> codec.encode(Map.of(1, "a", "1", "b"), Object.class))
                .isInstanceOf(IOException.class);
    }

    record Untyped(Object value) {}

    @SuppressWarnings("ArrayRecordComponent")
    record Reading(double mean, double[] samples) {}

    @ParameterizedTest
    @EnumSource
    void aNumberThatIsNotFiniteIsRefusedWhereItWouldArriveAsAString(Codec codec) throws IOException {
        List<DoubleFunction<Object>> holders = List.of(
                number -> number,
                number -> (float) number,
                number -> Map.of("a", List.of(number)),
                number -> new double[] {number},
                OptionalDouble::of,
                number -> new Reading(number, null),
                number -> new Reading(1, new double[] {number}));
        for (DoubleFunction<Object> holder : holders) {
            codec.encode(new Untyped(holder.apply(1.5)));
            for (double number : new double[] {Double.NaN, Double.NEGATIVE_INFINITY}) {
                assertThatThrownBy(() -> codec.encode(new Untyped(holder.apply(number))))
                        .hasMessageContainingAll("Untyped.value", "NaN or infinite", "Declare it as a double");
            }
        }
        assertThat(codec.send(new Reading(Double.NaN, null), Reading.class).mean())
                .isNaN();
        assertThat(codec.send(new Untyped("NaN"), Untyped.class)).isEqualTo(new Untyped("NaN"));
    }

    @ParameterizedTest
    @EnumSource
    void aNumberThatIsNotFiniteIsRefusedInAJsonTree(Codec codec) throws Exception {
        // The tree must be of the version of Jackson that the codec uses.
        boolean jackson2 = codec.get() instanceof JacksonCodec;
        Class<?> treeType = jackson2 ? JsonNode.class : Class.forName("tools.jackson.databind.JsonNode");
        Object mapper = jackson2
                ? new ObjectMapper()
                : Class.forName("tools.jackson.databind.json.JsonMapper")
                        .getConstructor()
                        .newInstance();
        Method toTree = mapper.getClass().getMethod("valueToTree", Object.class);
        List<DoubleFunction<Object>> holders =
                List.of(number -> Map.of("a", number), number -> List.of(Map.of("a", List.of((float) number))));

        for (DoubleFunction<Object> holder : holders) {
            Object finite = toTree.invoke(mapper, holder.apply(1.5));
            assertThat(codec.send(finite, treeType)).hasToString(finite.toString());
            for (double number : new double[] {Double.NaN, Double.POSITIVE_INFINITY}) {
                Object tree = toTree.invoke(mapper, holder.apply(number));
                assertThatThrownBy(() -> codec.encode(tree, treeType))
                        .hasMessageContainingAll("JsonNode", "NaN or infinite");
                assertThatThrownBy(() -> codec.encode(new Untyped(tree)))
                        .hasMessageContainingAll("Untyped.value", "NaN or infinite");
            }
        }
        Object text = toTree.invoke(mapper, Map.of("a", "NaN"));
        assertThat(codec.send(text, treeType)).isEqualTo(text);
    }

    sealed interface Measure {}

    @SuppressWarnings("ArrayRecordComponent")
    record Weight(float plain, List<Float> boxed, float[] array) implements Measure {}

    @ParameterizedTest
    @EnumSource
    void aFloatInASealedTypeIsRoundedOnlyOnce(Codec codec) throws IOException {
        float number = 7.038531E-26f;
        Weight weight = new Weight(number, List.of(number, -0f, Float.NaN), new float[] {number});

        Weight received = (Weight) codec.send(weight, Measure.class);

        assertThat(Float.floatToIntBits(received.plain())).isEqualTo(Float.floatToIntBits(number));
        assertThat(received.boxed()).isEqualTo(weight.boxed());
        assertThat(received.array()).isEqualTo(weight.array());
    }

    record Groups(Set<Card> cards, Map<String, Integer> counts, HashMap<DayOfWeek, Integer> days) {}

    @ParameterizedTest
    @EnumSource
    void setsAndMapsWithNoOrderAreWrittenSorted(Codec codec) throws IOException {
        Groups groups = new Groups(
                Set.of(new Card("3"), new Card("1"), new Card("2")),
                Collections.unmodifiableMap(Map.of("e", 1, "d", 1, "c", 1, "b", 1, "a", 1)),
                new HashMap<>(Map.of(DayOfWeek.SUNDAY, 1, DayOfWeek.FRIDAY, 1, DayOfWeek.MONDAY, 1)));

        assertThat(codec.encode(groups))
                .containsSubsequence("\"1\"", "\"2\"", "\"3\"")
                .contains("{\"a\":1,\"b\":1,\"c\":1,\"d\":1,\"e\":1}", "{\"MONDAY\":1,\"FRIDAY\":1,\"SUNDAY\":1}");
    }

    record Ranking(Set<String> names, Map<String, Integer> scores) {}

    record Sorted(SortedSet<String> names) {}

    @ParameterizedTest
    @EnumSource
    void setsAndMapsWithAnOrderKeepIt(Codec codec) throws IOException {
        Map<String, Integer> scores = new TreeMap<>(Comparator.reverseOrder());
        scores.putAll(Map.of("a", 1, "b", 2));
        Set<String> names = Collections.unmodifiableSet(new LinkedHashSet<>(List.of("c", "a", "b")));

        Ranking received = codec.send(new Ranking(names, scores), Ranking.class);

        assertThat(received.names()).containsExactly("c", "a", "b");
        assertThat(received.scores().keySet()).containsExactly("b", "a");
        codec.encode(new Sorted(new TreeSet<>()));
        assertThatThrownBy(() -> codec.encode(new Sorted(new TreeSet<>(Comparator.reverseOrder()))))
                .hasMessageContainingAll("Sorted.names", "comparator");
    }

    static final class Tag {
        String text;

        public String getText() {
            return text.toLowerCase(Locale.ROOT);
        }

        public void setText(String value) {
            text = value.trim();
        }
    }

    record Html(String text) {
        Html {
            text = text.replace("&", "&amp;");
        }
    }

    private static Tag tag(String text) {
        Tag tag = new Tag();
        tag.text = text;
        return tag;
    }

    @ParameterizedTest
    @EnumSource
    void aValueThatItsOwnClassWouldChangeIsRefusedEvenAfterOthersWereAccepted(Codec codec) throws IOException {
        codec.encode(tag("a"));
        codec.encode(new Html("a"));

        assertThatThrownBy(() -> codec.encode(tag("A"))).hasMessageContaining("Tag.text");
        assertThatThrownBy(() -> codec.encode(tag("a "))).hasMessageContaining("Tag.text");
        assertThatThrownBy(() -> codec.encode(new Html("&"))).hasMessageContaining("Html.text");
    }

    static final class Path {
        final String text;
        final List<String> parts;

        Path(String text, List<String> parts) {
            this.text = text.replace("%", "%25");
            parts.replaceAll(part -> part.replace("%", "%25"));
            this.parts = parts;
        }
    }

    record Query(String text) {
        @JsonCreator
        static Query parse(@JsonProperty("text") String text) {
            return new Query(text.trim());
        }
    }

    record Comment(int id, String text) {
        Comment {
            text = text.replace("&", "&amp;");
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Comment comment && comment.id == id;
        }

        @Override
        public int hashCode() {
            return id;
        }
    }

    @ParameterizedTest
    @EnumSource
    void aValueThatAConstructorOrFactoryWouldChangeIsRefusedEvenAfterOthersWereAccepted(Codec codec)
            throws IOException {
        codec.encode(new Path("a", new ArrayList<>(List.of("a"))));
        codec.encode(new Query("a"));
        codec.encode(new Comment(1, "a"));
        Path path = new Path("a", new ArrayList<>(List.of("%")));

        assertThatThrownBy(() -> codec.encode(new Path("%", new ArrayList<>(List.of("a")))))
                .hasMessageContaining("Path.text");
        assertThatThrownBy(() -> codec.encode(path)).hasMessageContaining("Path.parts");
        assertThat(path.parts).containsExactly("%25");
        assertThatThrownBy(() -> codec.encode(new Query("a "))).hasMessageContaining("Query.text");
        assertThatThrownBy(() -> codec.encode(new Comment(1, "&"))).hasMessageContaining("Comment.text");
    }

    static final class Item {
        transient Cart cart;
        String name = "a";
    }

    static final class Cart {
        final List<Item> items;

        Cart(List<Item> items) {
            this.items = items;
            items.forEach(item -> item.cart = this);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aConstructorIsNotGivenTheCallersMutableObjects(Codec codec) throws IOException {
        Cart cart = new Cart(List.of(new Item()));

        codec.encode(cart);
        codec.encode(cart);

        assertThat(cart.items.get(0).cart).isSameAs(cart);
    }

    @JsonInclude(JsonInclude.Include.NON_NULL)
    static final class Filter {
        private List<String> words;
        String language = "en";

        public List<String> getWords() {
            return words;
        }

        public void setWords(List<String> value) {
            words = value.stream().distinct().toList();
        }

        public void setLanguage(String value) {
            language = value;
        }
    }

    @ParameterizedTest
    @EnumSource
    void aSetterIsNotGivenANullThatTheApplicationsMapperLeavesOut(Codec codec) throws IOException {
        Filter filter = new Filter();
        filter.language = null;

        assertThat(codec.send(filter, Filter.class)).usingRecursiveComparison().isEqualTo(filter);
    }

    @ParameterizedTest
    @EnumSource
    void aListThatASetterWouldChangeIsRefusedEvenAfterOthersWereAccepted(Codec codec) throws IOException {
        Filter filter = new Filter();
        filter.words = List.of("a", "b");
        codec.encode(filter);
        filter.words = List.of("a", "a");

        assertThatThrownBy(() -> codec.encode(filter)).hasMessageContaining("Filter.words");
    }

    /** Shaped like {@code JsonNullable}. */
    static final class Holder<T> {
        @JsonValue
        final T content;

        @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
        Holder(T content) {
            this.content = content;
        }

        @Override
        public boolean equals(Object other) {
            return other instanceof Holder<?> holder && holder.content.equals(content);
        }

        @Override
        public int hashCode() {
            return content.hashCode();
        }
    }

    record Patch(Holder<Animal> animal) {}

    @ParameterizedTest
    @EnumSource
    void aWrapperMayHoldAnObjectThatHasNoEquals(Codec codec) throws IOException {
        Patch patch = new Patch(new Holder<>(new Animal()));

        assertThat(codec.send(patch, Patch.class).animal().content.name).isEqualTo("secret");
        assertThatThrownBy(() -> codec.encode(new Patch(new Holder<>(new Dog()))))
                .hasMessageContaining("Dog");
    }

    record Alarm(@JsonFormat(pattern = "yyyy-MM-dd HH:mm") LocalDateTime at) {}

    @ParameterizedTest
    @EnumSource
    void aFormatIsUsedAndAValueThatItWouldCutIsRefused(Codec codec) throws IOException {
        LocalDateTime time = LocalDateTime.parse("2027-01-02T03:04");

        assertThat(codec.encode(new Alarm(time))).contains("2027-01-02 03:04");
        assertThatThrownBy(() -> codec.encode(new Alarm(time.plusSeconds(5))))
                .hasMessageContainingAll("Alarm.at", "format");
    }

    @Test
    void aCodecThatWrapsAnotherMayWriteItsOwnBytesFirst() {
        PayloadCodec versioned = new PayloadCodec() {
            @Override
            public <T> void encode(T payload, Class<T> type, OutputStream out) throws IOException {
                out.write(1);
                Codec.DEFAULT.get().encode(payload, type, out);
            }

            @Override
            public <T> T decode(byte[] bytes, Class<T> type) throws IOException {
                return Codec.DEFAULT.get().decode(Arrays.copyOfRange(bytes, 1, bytes.length), type);
            }
        };
        TaskKind<Alarm> kind = TaskKind.of("wake", Alarm.class);
        Alarm alarm = new Alarm(LocalDateTime.parse("2027-01-02T03:04"));
        TestQueue queue = TestQueue.inMemory(Instant.EPOCH, versioned);
        List<Alarm> handled = new ArrayList<>();
        queue.worker().handle(kind, (payload, run) -> handled.add(payload)).start();

        queue.enqueue(kind.task(alarm));
        queue.runDue();

        assertThat(handled).containsExactly(alarm);
    }

    record Capped(double share, List<String> names) {
        Capped {
            if (names instanceof ArrayList) {
                names.remove("removed");
            }
        }

        @Override
        public double share() {
            return Math.min(share, 1);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRecordsOwnCodeIsCheckedForEachValue(Codec codec) throws IOException {
        Capped sent = new Capped(0.5, new ArrayList<>(List.of("a")));
        codec.encode(sent);
        sent.names().add("removed");

        assertThatThrownBy(() -> codec.encode(sent)).hasMessageContaining("Capped.names");
        assertThat(sent.names()).contains("removed");
        assertThatThrownBy(() -> codec.encode(new Capped(1.5, new ArrayList<>(List.of("a")))))
                .hasMessageContaining("Capped.share");
    }

    record Stamp(Date at) {}

    @Test
    @SuppressWarnings("JavaUtilDate")
    void aValueThatTheApplicationsDateFormatWouldCutIsRefused() throws IOException {
        PayloadCodec codec = Codec.fromSpring("spring.jackson.date-format=yyyy-MM-dd HH:mm:ss");
        codec.encode(new Stamp(new Date(1000)), Stamp.class, OutputStream.nullOutputStream());

        assertThatThrownBy(() -> codec.encode(new Stamp(new Date(1001)), Stamp.class, OutputStream.nullOutputStream()))
                .hasMessageContaining("Stamp.at");
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
    @JsonSubTypes(@JsonSubTypes.Type(value = Circle.class, name = "circle"))
    sealed interface Figure {}

    record Circle(int radius) implements Figure {}

    record Code(@JsonValue String text) {
        @JsonCreator
        static Code of(String text) {
            return new Code(text);
        }
    }

    static final class Line {
        @JsonBackReference
        Drawing drawing;
    }

    static final class Drawing {
        @JsonProperty("title")
        String name;

        @JsonIgnore
        String cache;

        @JsonUnwrapped
        Order order;

        @JsonManagedReference
        List<Line> lines = new ArrayList<>();

        Set<Figure> figures;
        Map<Code, Code> codes;

        @JsonProperty
        int getCount() {
            return figures.size();
        }
    }

    @ParameterizedTest
    @EnumSource
    void jacksonsAnnotationsApply(Codec codec) throws IOException {
        Drawing drawing = new Drawing();
        drawing.name = "plan";
        drawing.cache = "secret";
        drawing.order = new Order(List.of("a"));
        drawing.lines.add(new Line());
        drawing.lines.get(0).drawing = drawing;
        drawing.figures = Set.of(new Circle(2), new Circle(1));
        drawing.codes = Map.of(new Code("k"), new Code("v"));

        assertThat(codec.encode(drawing))
                .contains("\"title\":\"plan\"", "\"count\":2", "{\"kind\":\"circle\",\"radius\":1}", "{\"k\":\"v\"}")
                .doesNotContain("secret", "@type", "order");
        assertThat(codec.send(drawing, Drawing.class))
                .usingRecursiveComparison()
                .ignoringFields("cache", "lines.drawing.cache")
                .isEqualTo(drawing);
    }

    static final class Extensible {
        private final Map<String, Object> extra = new LinkedHashMap<>();

        @JsonAnyGetter
        public Map<String, Object> getExtra() {
            return extra;
        }

        @JsonAnySetter
        void put(String name, Object value) {
            extra.put(name, value);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aClassMayTakeAnyField(Codec codec) throws IOException {
        Extensible sent = new Extensible();
        sent.put("a", 1);

        assertThat(codec.encode(sent)).isEqualTo("{\"a\":1}");
        assertThat(codec.send(sent, Extensible.class).getExtra()).isEqualTo(Map.of("a", 1));
    }

    record Login(
            @JsonProperty(access = JsonProperty.Access.WRITE_ONLY)
            String password) {}

    record Saved(
            @JsonProperty(access = JsonProperty.Access.READ_ONLY)
            Long id) {}

    @ParameterizedTest
    @EnumSource
    void aFieldThatJacksonOnlyReadsOrOnlyWritesIsRefused(Codec codec) throws IOException {
        codec.encode(new Saved(null));

        assertThatThrownBy(() -> codec.encode(new Login("a"))).hasMessageContaining("Login.password");
        assertThatThrownBy(() -> codec.encode(new Saved(1L))).hasMessageContaining("Saved.id");
    }

    @ParameterizedTest
    @EnumSource(names = {"BARE_MAPPER", "SPRING"})
    void theMappersReadLimitsDoNotApply(Codec codec) throws IOException {
        Map<String, Object> large =
                Map.of("k".repeat(60_000), new BigDecimal("1." + "1".repeat(2000)), "text", "x".repeat(20_000_001));

        assertThat(large.equals(codec.send(large, Map.class))).isTrue();
    }

    enum Phase {
        COPY {
            @Override
            public String toString() {
                return "copying";
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void aCheckpointIsReadAsAnyTypeThatDescribesIt(Codec codec) {
        assertCheckpoint(codec, List.of("a", "b"), List.class, List.of("a", "b"));
        assertCheckpoint(codec, Set.of("a", "b"), Set.class, Set.of("a", "b"));
        assertCheckpoint(codec, new EnumMap<>(Map.of(DayOfWeek.MONDAY, 1)), Map.class, Map.of("MONDAY", 1));
        assertCheckpoint(codec, List.of(new Cash()), Payment[].class, new Payment[] {new Cash()});
        assertCheckpoint(codec, new Card("1"), Payment.class, new Card("1"));
        assertCheckpoint(codec, new Card("1"), Card.class, new Card("1"));
        assertCheckpoint(codec, 5L, Long.class, 5L);
        assertCheckpoint(codec, StandardCharsets.UTF_8, Charset.class, StandardCharsets.UTF_8);
        assertCheckpoint(codec, 5, Long.class, 5L);
        assertCheckpoint(codec, Phase.COPY, Phase.class, Phase.COPY);
        assertCheckpoint(codec, ZoneId.of("Europe/Rome"), ZoneId.class, ZoneId.of("Europe/Rome"));
    }

    private static void assertCheckpoint(Codec codec, Object saved, Class<?> type, Object expected) {
        TaskKind<String> kind = TaskKind.of("copy", String.class);
        TestQueue queue = TestQueue.inMemory(Instant.EPOCH, codec.get());
        List<Object> read = new ArrayList<>();
        queue.worker()
                .handle(kind, (payload, run) -> {
                    run.checkpoint(saved);
                    read.add(run.lastCheckpoint(type).orElseThrow());
                })
                .start();
        queue.enqueue(kind.task("a"));
        queue.runDue();

        assertThat(read).as(type.getName()).containsExactly(expected);
    }

    @ParameterizedTest
    @EnumSource
    void aTaskAScheduleAndAFollowUpAreAllRefused(Codec codec) {
        TestQueue queue = TestQueue.inMemory(Instant.EPOCH, codec.get());
        Task<Animal> task = TaskKind.of("feed", Animal.class).task(new Dog());

        assertThatThrownBy(() -> queue.enqueue(task))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("Payload of \"feed\"", "Dog");
        assertThatThrownBy(() -> queue.schedule("daily", Schedule.every(Duration.ofDays(1)), task))
                .hasMessageContaining("Dog");
        assertThatThrownBy(() -> queue.enqueueBatch(Batch.named("all").then(task), List.of()))
                .hasMessageContaining("Dog");
    }
}
