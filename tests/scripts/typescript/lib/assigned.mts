export = "assigned" as string;
