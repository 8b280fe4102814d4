export { ExamplePage as default } from "@/components/example/example-page";
