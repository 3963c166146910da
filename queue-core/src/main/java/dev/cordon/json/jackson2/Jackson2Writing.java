package dev.cordon.json.jackson2;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonFilter;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.Module.SetupContext;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyName;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.cfg.MapperConfig;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.AnnotationMap;
import com.fasterxml.jackson.databind.introspect.BeanPropertyDefinition;
import com.fasterxml.jackson.databind.introspect.NopAnnotationIntrospector;
import com.fasterxml.jackson.databind.introspect.VirtualAnnotatedMember;
import com.fasterxml.jackson.databind.introspect.VisibilityChecker;
import com.fasterxml.jackson.databind.ser.BeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
import com.fasterxml.jackson.databind.ser.VirtualBeanPropertyWriter;
import com.fasterxml.jackson.databind.ser.std.StdDelegatingSerializer;
import com.fasterxml.jackson.databind.ser.std.StdKeySerializers;
import com.fasterxml.jackson.databind.type.CollectionType;
import com.fasterxml.jackson.databind.type.MapType;
import com.fasterxml.jackson.databind.util.SimpleBeanPropertyDefinition;
import com.fasterxml.jackson.databind.util.StdConverter;
import dev.cordon.json.mapping.ClassLayouts;
import dev.cordon.json.mapping.JsonMapping;
import dev.cordon.json.mapping.MappedProperty;
import dev.cordon.json.mapping.MappingRules;
import dev.cordon.json.mapping.SealedTypes;
import dev.cordon.json.mapping.StableOrder;
import dev.cordon.json.reflect.PayloadClasses;
import java.io.IOException;
import java.lang.annotation.Annotation;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Changes how Jackson 2 writes. */
final class Jackson2Writing extends BeanSerializerModifier {
    private final ObjectMapper original;
    private final JsonMapping mapping;

    Jackson2Writing(ObjectMapper original, JsonMapping mapping) {
        this.original = original;
        this.mapping = mapping;
    }

    void addTo(SetupContext context) {
        context.addBeanSerializerModifier(this);
        context.insertAnnotationIntrospector(new NopAnnotationIntrospector() {
            @Override
            public JsonInclude.Value findPropertyInclusion(Annotated annotated) {
                return MappingRules.inclusion(annotated.getRawType());
            }
        });
        // This introspector comes last, so that annotations override it.
        context.appendAnnotationIntrospector(new NopAnnotationIntrospector() {
            @Override
            public VisibilityChecker<?> findAutoDetectVisibility(AnnotatedClass type, VisibilityChecker<?> checker) {
                return PayloadClasses.isOpen(type.getRawType()) ? checker.withFieldVisibility(Visibility.ANY) : checker;
            }

            @Override
            public boolean hasIgnoreMarker(AnnotatedMember member) {
                return PayloadClasses.isGenerated(member.getName(), member.getRawType());
            }
        });
    }

    @Override
    public List<BeanPropertyWriter> orderProperties(
            SerializationConfig config, BeanDescription bean, List<BeanPropertyWriter> writers) {
        List<Annotation> annotations = annotations(bean.getClassInfo());
        List<MappedProperty> properties = bean.findProperties().stream()
                .filter(each ->
                        writers.stream().anyMatch(writer -> writer.getName().equals(each.getName())))
                .map(each -> property(each, bean.getBeanClass(), annotations))
                .toList();
        List<String> computed = mapping.layouts().add(bean.getBeanClass(), annotations, properties);
        for (BeanPropertyWriter writer : writers) {
            mapping.layouts()
                    .recordSerializer(bean.getBeanClass(), writer.hasSerializer() ? writer.getSerializer() : writer);
        }
        List<BeanPropertyWriter> kept = new ArrayList<>(writers);
        kept.removeIf(writer -> computed.contains(writer.getName()));
        SealedTypes.nameOf(bean.getBeanClass(), annotations)
                .ifPresent(name -> kept.add(0, new TypeName(config, bean, config.constructType(String.class), name)));
        return kept;
    }

    private MappedProperty property(BeanPropertyDefinition found, Class<?> owner, List<Annotation> ofClass) {
        List<Annotation> annotations = new ArrayList<>();
        AnnotationMap all = found.getAccessor().getAllAnnotations();
        if (all != null) {
            all.annotations().forEach(annotations::add);
        }
        JsonInclude.Value ofMapper = original.getSerializationConfig().getDefaultPropertyInclusion(owner);
        return new MappedProperty(
                found.getName(),
                found.getAccessor().getRawType(),
                found.hasField() ? found.getField().getAnnotated() : null,
                found.hasGetter() ? found.getGetter().getAnnotated() : null,
                found.hasField() || found.hasSetter() || found.hasConstructorParameter(),
                found.isExplicitlyIncluded(),
                ClassLayouts.inclusion(annotations, ofClass, ofMapper.getValueInclusion()),
                annotations);
    }

    /** Jackson 2 cannot list the annotations of a class, with those of its mix-ins, so it is asked for each. */
    private static List<Annotation> annotations(AnnotatedClass type) {
        return Stream.of(
                        JsonDeserialize.class,
                        JsonFilter.class,
                        JsonFormat.class,
                        JsonIdentityInfo.class,
                        JsonInclude.class,
                        JsonSerialize.class,
                        JsonTypeInfo.class)
                .<Annotation>map(type::getAnnotation)
                .filter(Objects::nonNull)
                .toList();
    }

    @Override
    public JsonSerializer<?> modifySerializer(
            SerializationConfig config, BeanDescription bean, JsonSerializer<?> found) {
        mapping.layouts().recordSerializer(bean.getBeanClass(), found);
        return found;
    }

    @Override
    public JsonSerializer<?> modifyCollectionSerializer(
            SerializationConfig config, CollectionType type, BeanDescription bean, JsonSerializer<?> found) {
        return inStableOrder(type, found);
    }

    @Override
    public JsonSerializer<?> modifyMapSerializer(
            SerializationConfig config, MapType type, BeanDescription bean, JsonSerializer<?> found) {
        return inStableOrder(type, found);
    }

    private JsonSerializer<?> inStableOrder(JavaType type, JsonSerializer<?> found) {
        if (!mapping.layouts().recordSerializer(type.getRawClass(), found)
                || !StableOrder.appliesTo(type.getRawClass())) {
            return found;
        }
        StableOrder order = new StableOrder(mapping.layouts());
        StdConverter<Object, Object> sorting = new StdConverter<>() {
            @Override
            public Object convert(Object container) {
                return order.sorted(container);
            }
        };
        return new StdDelegatingSerializer(sorting, type, found);
    }

    @Override
    public JsonSerializer<?> modifyKeySerializer(
            SerializationConfig config, JavaType type, @Nullable BeanDescription bean, JsonSerializer<?> found) {
        if (!(found instanceof StdKeySerializers.Default) || !MappingRules.isJsonKey(type.getRawClass())) {
            mapping.layouts().recordSerializer(type.getRawClass(), found);
            return found;
        }
        return new JsonSerializer<>() {
            @Override
            public void serialize(Object key, JsonGenerator out, SerializerProvider context) throws IOException {
                out.writeFieldName(new String(mapping.write(key), StandardCharsets.UTF_8));
            }
        };
    }

    /** The field that names a member of a sealed type. */
    private static final class TypeName extends VirtualBeanPropertyWriter {
        private final String name;

        TypeName(SerializationConfig config, BeanDescription bean, JavaType string, String name) {
            super(
                    SimpleBeanPropertyDefinition.construct(
                            config,
                            new VirtualAnnotatedMember(
                                    bean.getClassInfo(), bean.getBeanClass(), SealedTypes.TYPE_FIELD, string),
                            PropertyName.construct(SealedTypes.TYPE_FIELD)),
                    bean.getClassAnnotations(),
                    string);
            this.name = name;
        }

        @Override
        protected Object value(Object bean, JsonGenerator out, SerializerProvider context) {
            return name;
        }

        @Override
        public VirtualBeanPropertyWriter withConfig(
                MapperConfig<?> config, AnnotatedClass owner, BeanPropertyDefinition definition, JavaType type) {
            return this;
        }
    }
}
