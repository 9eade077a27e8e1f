package shapes;

public sealed interface Shape {
    double area();

    default boolean isLargerThan(Shape other) {
        return area() > other.area();
    }

    static String describe(Shape shape) {
        return switch (shape) {
            case Circle(double radius) when radius == 0 -> "a point";
            case Circle circle -> "a circle";
            case Rectangle(var width, var height) -> width == height ? "a square" : "a rectangle";
        };
    }

    record Circle(double radius) implements Shape {
        public Circle {
            if (radius < 0) {
                throw new IllegalArgumentException("negative radius");
            }
        }

        @Override
        public double area() {
            return Math.PI * radius * radius;
        }
    }

    record Rectangle(double width, double height) implements Shape {
        @Override
        public double area() {
            return width * height;
        }
    }
}
