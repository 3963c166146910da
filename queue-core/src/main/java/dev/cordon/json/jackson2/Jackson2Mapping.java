package dev.cordon.json.jackson2;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.deser.DeserializationProblemHandler;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import dev.cordon.json.mapping.CachingMapping;
import dev.cordon.json.mapping.FieldPath;
import dev.cordon.json.mapping.MappingRules;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Type;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies the rules for payloads to copies of a Jackson 2 mapper. The Spring starter has its counterpart for Jackson 3. */
public final class Jackson2Mapping extends CachingMapping<ObjectWriter, ObjectReader> {
    private final ObjectMapper strict;
    private final ObjectMapper lenient;

    public Jackson2Mapping(ObjectMapper mapper) {
        ObjectMapper original = withMissingModules(mapper);
        strict = copy(original, false)
                .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
                .clearProblemHandlers()
                .addHandler(new FailOnUnknown());
        lenient = copy(original, true).disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
    }

    /** {@link ObjectMapper#copy} refuses a subclass that does not override it. */
    private static final class Copy extends ObjectMapper {
        Copy(ObjectMapper original) {
            super(original);
        }
    }

    /** Ends a strict read without a stack trace, which would cost more than the lenient read that follows. */
    private static final class FailOnUnknown extends DeserializationProblemHandler {
        @Override
        public boolean handleUnknownProperty(
                DeserializationContext context,
                JsonParser in,
                JsonDeserializer<?> deserializer,
                Object owner,
                String name)
                throws IOException {
            throw new JsonMappingException(null, "Unknown field") {
                @Override
                public synchronized Throwable fillInStackTrace() {
                    return this;
                }
            };
        }
    }

    private ObjectMapper copy(ObjectMapper original, boolean isLenient) {
        ObjectMapper mapper = new Copy(original);
        // By default Jackson limits reads but not writes, so a payload under its kind's cap could be unreadable.
        mapper.getFactory()
                .setStreamReadConstraints(StreamReadConstraints.builder()
                        .maxStringLength(Integer.MAX_VALUE)
                        .maxNameLength(Integer.MAX_VALUE)
                        .maxNumberLength(Integer.MAX_VALUE)
                        .build());
        mapper.setConfig(mapper.getSerializationConfig()
                .with(SerializationFeature.WRITE_DATES_WITH_ZONE_ID)
                .withoutFeatures(
                        SerializationFeature.FAIL_ON_EMPTY_BEANS,
                        SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS,
                        SerializationFeature.WRITE_DATES_AS_TIMESTAMPS,
                        SerializationFeature.WRITE_DATES_WITH_CONTEXT_TIME_ZONE,
                        SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS,
                        SerializationFeature.WRITE_SINGLE_ELEM_ARRAYS_UNWRAPPED));
        mapper.setConfig(mapper.getDeserializationConfig()
                .with(MapperFeature.ALLOW_FINAL_FIELDS_AS_MUTATORS)
                .without(MapperFeature.USE_GETTERS_AS_SETTERS)
                .withoutFeatures(
                        DeserializationFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE,
                        DeserializationFeature.FAIL_ON_IGNORED_PROPERTIES,
                        DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES,
                        DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES));
        mapper.setDefaultPropertyInclusion(MappingRules.inclusion(Object.class));
        return mapper.registerModule(new SimpleModule("cordon") {
            @Override
            public void setupModule(SetupContext context) {
                new Jackson2Writing(original, Jackson2Mapping.this).addTo(context);
                new Jackson2Reading(original, Jackson2Mapping.this, isLenient).addTo(context);
            }
        });
    }

    /** Adds Jackson's modules for times and {@code Optional}, unless the application has its own way to write those. */
    private static ObjectMapper withMissingModules(ObjectMapper original) {
        ObjectMapper mapper = new Copy(original);
        if (writesNone(original, Optional.of(0))) {
            mapper.registerModule(new Jdk8Module());
        }
        ZonedDateTime time = Instant.EPOCH.atZone(ZoneOffset.UTC);
        if (writesNone(
                original,
                time,
                time.toInstant(),
                time.toOffsetDateTime(),
                time.toLocalDateTime(),
                time.toLocalDate())) {
            mapper.registerModule(new JavaTimeModule());
        }
        return mapper;
    }

    private static boolean writesNone(ObjectMapper mapper, Object... samples) {
        // A copy is tried, since a mapper that has been used ignores some later changes.
        ObjectMapper copy = new Copy(mapper);
        return Stream.of(samples).noneMatch(sample -> {
            try {
                copy.writeValue(OutputStream.nullOutputStream(), sample);
                return true;
            } catch (IOException e) {
                return false;
            }
        });
    }

    @Override
    public void write(Object value, Type declared, OutputStream out) throws IOException {
        writer(declared, value.getClass()).writeValue(out, value);
    }

    @Override
    protected @Nullable Object read(byte[] json, Type type, boolean isLenient) throws IOException {
        return reader(type, isLenient).readValue(json);
    }

    @Override
    public boolean hasNonFiniteNumber(Object value) throws IOException {
        TokenBuffer tokens = new TokenBuffer(strict, false);
        strict.writeValue(tokens, value);
        for (JsonParser in = tokens.asParser(); in.nextToken() != null; ) {
            if (in.isNaN()) {
                return true;
            }
        }
        return false;
    }

    @Override
    public List<FieldPath.Step> pathOf(IOException failure) {
        return failure instanceof JsonMappingException located
                ? located.getPath().stream()
                        .map(step -> new FieldPath.Step(step.getFrom(), step.getFieldName()))
                        .toList()
                : List.of();
    }

    @Override
    protected ObjectReader newReader(Type type, boolean isLenient) {
        ObjectMapper mapper = isLenient ? lenient : strict;
        return mapper.readerFor(mapper.constructType(type));
    }

    @Override
    protected ObjectWriter newWriter(Type declared, Class<?> actual) {
        JavaType type = strict.constructType(declared);
        return strict.writer(SerializationFeature.EAGER_SERIALIZER_FETCH)
                .forType(
                        type.isTypeOrSuperTypeOf(actual)
                                ? strict.getTypeFactory().constructSpecializedType(type, actual, true)
                                : strict.constructType(actual));
    }
}
