"""What is each topic called?"""
