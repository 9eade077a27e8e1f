/** Valid Java 21 that tree-sitter-java 0.23.5 has no rules for. */
class Shapes {
    record Circle(double radius) {}

    static double area(Object shape) {
        return switch (shape) {
            case Shapes.Circle(double radius) -> Math.PI * radius * radius;
            default -> 0;
        };
    }

    static String describe(Object shape) {
        return switch (shape) {
            case final String name -> name;
            default -> "a shape";
        };
    }
}
