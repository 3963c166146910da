package dev.cordon.it.payloads;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.cordon.TypeOf;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.lang.reflect.Method;
import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.core.GenericTypeResolver;
import org.springframework.core.ResolvableType;

/** A value whose type is given as a {@link TypeOf} is read back equal, or is refused when it is written. */
class GenericValuesTest {
    private static final String SECRET = "s3cret";

    record Page(String title, long words) {}

    record Box<T>(T content) {}

    sealed interface Figure {}

    record Disc(double radius) implements Figure {}

    record Tile(int side) implements Figure {}

    enum Dot implements Figure {
        DOT
    }

    sealed interface Answer<T> {}

    record Found<T>(T value) implements Answer<T> {}

    record Missing<T>(String reason) implements Answer<T> {}

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
    @JsonSubTypes(@JsonSubTypes.Type(value = Parrot.class, name = "parrot"))
    interface Bird {}

    record Parrot(String name) implements Bird {}

    static class Account {
        String owner = SECRET;
    }

    static final class SavingsAccount extends Account {
        int rate = 3;
    }

    interface Source<T> {
        Map<String, List<Box<? extends Page>>> fixed();

        List<Box<T>> varying();
    }

    interface PageSource extends Source<Page> {}

    @ParameterizedTest
    @EnumSource
    void numbersKeepTheirClasses(Codec codec) throws IOException {
        assertArrives(codec, new TypeOf<List<Long>>() {}, List.of(1L, Long.MAX_VALUE));
        assertArrives(codec, new TypeOf<Map<Long, Set<Float>>>() {}, Map.of(1L, Set.of(0.1f, 2f)));
        assertArrives(codec, TypeOf.of(int.class), 7);
        assertArrives(codec, TypeOf.of(long.class), 7L);
        assertArrives(codec, TypeOf.of(boolean.class), false);
        assertArrives(codec, TypeOf.of(char.class), 'x');
        assertArrives(codec, TypeOf.of(double.class), Double.NaN);
    }

    @ParameterizedTest
    @EnumSource
    void theJdksCollectionsArriveWhateverTheirClass(Codec codec) throws IOException {
        Page page = new Page("a", 1);
        for (List<Page> pages : List.<List<Page>>of(
                List.of(),
                Collections.emptyList(),
                Collections.singletonList(page),
                Arrays.asList(page, null),
                Collections.unmodifiableList(new ArrayList<>(List.of(page, page)).subList(0, 1)))) {
            assertArrives(codec, new TypeOf<List<Page>>() {}, pages);
        }
        assertArrives(codec, new TypeOf<Set<Long>>() {}, new HashMap<>(Map.of(1L, 2, 3L, 4)).keySet());
        assertArrives(codec, new TypeOf<Set<DayOfWeek>>() {}, EnumSet.of(DayOfWeek.MONDAY));
    }

    @ParameterizedTest
    @EnumSource
    void membersOfASealedTypeArriveAsTheirOwnClasses(Codec codec) throws IOException {
        assertArrives(
                codec,
                new TypeOf<Map<String, List<Figure>>>() {},
                Map.of("a", List.of(new Disc(1), new Tile(2), Dot.DOT), "b", List.of()));
        assertArrives(codec, new TypeOf<Answer<Long>>() {}, new Found<>(1L));
        assertArrives(
                codec,
                new TypeOf<List<Answer<Page>>>() {},
                List.of(new Found<>(new Page("a", 1)), new Missing<>("gone")));
    }

    @ParameterizedTest
    @EnumSource
    void elementsWithJsonTypeInfoArriveAsTheirOwnClasses(Codec codec) throws IOException {
        Bird bird = new Parrot("Polly");

        assertArrives(codec, new TypeOf<List<Bird>>() {}, List.of(bird));
        assertArrives(codec, new TypeOf<Set<Bird>>() {}, Set.of(bird, new Parrot("Kea")));
        assertArrives(codec, new TypeOf<Map<String, Bird>>() {}, Map.of("a", bird, "b", bird));
        assertArrives(codec, new TypeOf<Optional<Bird>>() {}, Optional.of(bird));
        assertArrives(codec, new TypeOf<Box<Bird>>() {}, new Box<>(bird));
    }

    @ParameterizedTest
    @EnumSource
    @SuppressWarnings("unchecked")
    void optionalsArraysAndGenericRecordsArrive(Codec codec) throws IOException {
        Page page = new Page("a", 1);

        assertArrives(codec, new TypeOf<Optional<Page>>() {}, Optional.of(page));
        assertArrives(codec, new TypeOf<Optional<Page>>() {}, Optional.empty());
        assertArrives(codec, new TypeOf<List<Optional<Long>>>() {}, List.of(Optional.of(1L), Optional.empty()));
        assertArrives(codec, new TypeOf<Box<Page>>() {}, new Box<>(page));
        assertArrives(codec, new TypeOf<Box<Box<List<Long>>>>() {}, new Box<>(new Box<>(List.of(1L))));
        assertArrives(codec, new TypeOf<Page[]>() {}, new Page[] {page});
        assertArrives(codec, new TypeOf<long[]>() {}, new long[] {1});
        assertArrives(codec, new TypeOf<Box<Long>[]>() {}, (Box<Long>[]) new Box<?>[] {new Box<>(1L)});
    }

    @ParameterizedTest
    @EnumSource
    void recordsAndEnumsCanBeKeys(Codec codec) throws IOException {
        assertArrives(codec, new TypeOf<Map<Page, Long>>() {}, Map.of(new Page("a", 1), 1L, new Page("b", 2), 2L));
        assertArrives(codec, new TypeOf<Map<Box<Long>, Long>>() {}, Map.of(new Box<>(1L), 1L));
        assertArrives(codec, new TypeOf<Map<DayOfWeek, Long>>() {}, new EnumMap<>(Map.of(DayOfWeek.MONDAY, 1L)));
    }

    @ParameterizedTest
    @EnumSource
    void aWildcardStandsForItsUpperBound(Codec codec) throws IOException {
        assertArrives(codec, new TypeOf<List<? extends Figure>>() {}, List.of(new Disc(1)));
        assertArrives(codec, new TypeOf<List<? super String>>() {}, List.of("a"));
        assertArrives(codec, new TypeOf<Map<String, ?>>() {}, Map.of("a", List.of(1, true)));
        assertRefused(codec, new TypeOf<List<? extends Number>>() {}, List.of(1L), "Long", "Integer");
    }

    @ParameterizedTest
    @EnumSource
    void aSubclassOfTheElementTypeIsRefusedEvenAfterOtherValuesPassed(Codec codec) throws IOException {
        TypeOf<Map<String, List<Account>>> type = new TypeOf<>() {};
        encode(codec, type, Map.of(SECRET, List.of(new Account())));
        encode(codec, new TypeOf<Map<String, List<SavingsAccount>>>() {}, Map.of("a", List.of(new SavingsAccount())));

        assertRefused(
                codec,
                type,
                Map.of(SECRET, List.of(new SavingsAccount())),
                "Map<String, List<Account>>[][] is a",
                "SavingsAccount",
                "Declare it as its own class");
        assertRefused(codec, new TypeOf<Box<Account>>() {}, new Box<>(new SavingsAccount()), "Box<Account>.content");
    }

    @ParameterizedTest
    @EnumSource
    void aValueThatPassedAsOneTypeIsCheckedAgainAsAnother(Codec codec) throws IOException {
        assertArrives(codec, new TypeOf<Box<Long>>() {}, new Box<>(1L));
        assertArrives(codec, new TypeOf<Box<Number>>() {}, new Box<>(Long.MAX_VALUE));

        assertRefused(codec, new TypeOf<Box<Number>>() {}, new Box<>(1L), "Long", "Integer");
    }

    @ParameterizedTest
    @EnumSource
    void aRefusalNamesTheCureAndNotTheValue(Codec codec) {
        SortedSet<String> reversed = new TreeSet<>(Comparator.reverseOrder());
        reversed.add(SECRET);
        Runnable unreadable = new Thread(SECRET)::getName;

        assertRefused(codec, new TypeOf<SortedSet<String>>() {}, reversed, "comparator");
        assertRefused(codec, new TypeOf<Map<String, Runnable>>() {}, Map.of(SECRET, unreadable), "Runnable", "sealed");
        assertRefused(codec, new TypeOf<Map<List<String>, Long>>() {}, Map.of(List.of(SECRET), 1L), "map key");
        assertRefused(codec, new TypeOf<Map<String, String>>() {}, Collections.singletonMap(null, SECRET), "null key");
    }

    @ParameterizedTest
    @EnumSource
    void aRenamedFieldIsFoundInsideAGenericType(Codec codec) throws IOException {
        TypeOf<Map<String, List<Box<Page>>>> type = new TypeOf<>() {};
        String json = "{\"a\":[{\"content\":{%s}}]}";

        assertThatThrownBy(() -> decode(codec, type, json.formatted("\"name\":\"" + SECRET + "\",\"words\":1")))
                .hasMessageContainingAll("\"name\"", "\"title\"", "@JsonAlias")
                .hasMessageNotContaining(SECRET);
        assertThat(decode(codec, type, json.formatted("\"title\":\"t\",\"words\":1,\"removed\":2")))
                .isEqualTo(Map.of("a", List.of(new Box<>(new Page("t", 1)))));
    }

    @ParameterizedTest
    @EnumSource
    void aSetOrMapWithNoOrderIsWrittenSorted(Codec codec) throws IOException {
        assertThat(encode(
                        codec, new TypeOf<Map<String, Set<Long>>>() {}, Map.of("b", Set.of(3L, 1L, 2L), "a", Set.of())))
                .isEqualTo("{\"a\":[],\"b\":[1,2,3]}");
    }

    @Test
    void aTypeFromSpringEqualsTheOneWrittenByHand() throws Exception {
        Method varying = Source.class.getMethod("varying");
        TypeOf<List<Box<Page>>> byHand = new TypeOf<>() {};
        ResolvableType built = ResolvableType.forClassWithGenerics(
                List.class, ResolvableType.forClassWithGenerics(Box.class, Page.class));

        assertSameType(
                TypeOf.reflected(ResolvableType.forMethodReturnType(Source.class.getMethod("fixed"))
                        .getType()),
                new TypeOf<Map<String, List<Box<? extends Page>>>>() {});
        assertSameType(TypeOf.reflected(built.getType()), byHand);
        assertSameType(
                TypeOf.reflected(GenericTypeResolver.resolveType(varying.getGenericReturnType(), PageSource.class)),
                byHand);
        assertThatThrownBy(() -> TypeOf.reflected(ResolvableType.forMethodReturnType(varying, PageSource.class)
                        .getType()))
                .hasMessageContaining("T is a type variable");
        assertThat(decode(Codec.SPRING, TypeOf.reflected(built.getType()), "[{\"content\":{\"title\":\"t\"}}]"))
                .isEqualTo(List.of(new Box<>(new Page("t", 0))));
    }

    private static void assertSameType(TypeOf<?> found, TypeOf<?> byHand) {
        assertThat(found).isEqualTo(byHand).hasSameHashCodeAs(byHand).hasToString(byHand.toString());
        assertThat(byHand).isEqualTo(found);
    }

    /** Writes twice, since the second write may skip the check. */
    private static <T> void assertArrives(Codec codec, TypeOf<T> type, T value) throws IOException {
        for (int round = 0; round < 2; round++) {
            assertThat(decode(codec, type, encode(codec, type, value))).isEqualTo(value);
        }
    }

    private static <T> void assertRefused(Codec codec, TypeOf<T> type, T value, String... words) {
        assertThatThrownBy(() -> encode(codec, type, value))
                .isInstanceOf(IOException.class)
                .hasMessageContainingAll(words)
                .hasMessageNotContaining(SECRET);
    }

    private static <T> String encode(Codec codec, TypeOf<T> type, T value) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        codec.get().encode(value, type, out);
        return out.toString(UTF_8);
    }

    private static Object decode(Codec codec, TypeOf<?> type, String json) throws IOException {
        return codec.get().decode(json.getBytes(UTF_8), type);
    }
}
